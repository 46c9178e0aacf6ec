package dev.sortie.cluster;

import dev.sortie.adapter.net.Certificates;
import dev.sortie.robot.RobotSpec;
import io.grpc.netty.GrpcSslContexts;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Instant;
import java.util.Date;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLSession;
import org.apache.pekko.remote.artery.tcp.SSLEngineProvider;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import scala.Option;

/** Mutual TLS by one key that all replicas share. They show its certificate, and trust no other. */
final class Credentials implements SSLEngineProvider {
    /** The name in the certificate, which stands for any replica. */
    static final String NAME = "replica.sortie.invalid";

    private static final Instant NO_EXPIRY = Instant.parse("9999-12-31T23:59:59Z");

    private final RobotSpec.Tls tls;
    private final SslContext server;
    private final SslContext client;

    /** {@code pem} holds the certificate and the key. */
    Credentials(String pem) {
        tls = new RobotSpec.Tls(pem, pem, pem);
        server = build(Certificates.server(tls));
        client = build(Certificates.client(tls));
    }

    static String generate() {
        StringWriter pem = new StringWriter();
        try (JcaPEMWriter writer = new JcaPEMWriter(pem)) {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(256);
            KeyPair keys = generator.generateKeyPair();
            X500Name name = new X500Name("CN=" + NAME);
            writer.writeObject(new JcaX509v3CertificateBuilder(
                            name,
                            BigInteger.ONE,
                            Date.from(Instant.EPOCH),
                            Date.from(NO_EXPIRY),
                            name,
                            keys.getPublic())
                    .addExtension(
                            Extension.subjectAlternativeName,
                            false,
                            new GeneralNames(new GeneralName(GeneralName.dNSName, NAME)))
                    .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate())));
            writer.writeObject(new JcaPKCS8Generator(keys.getPrivate(), null));
        } catch (IOException | GeneralSecurityException | OperatorCreationException e) {
            throw new IllegalStateException("The cluster's key cannot be made", e);
        }
        return pem.toString();
    }

    SslContext grpcServer() {
        return build(GrpcSslContexts.configure(Certificates.server(tls)));
    }

    SslContext grpcClient() {
        return build(GrpcSslContexts.configure(Certificates.client(tls)));
    }

    @Override
    public SSLEngine createServerSSLEngine(String host, int port) {
        return server.newEngine(ByteBufAllocator.DEFAULT);
    }

    @Override
    public SSLEngine createClientSSLEngine(String host, int port) {
        return client.newEngine(ByteBufAllocator.DEFAULT, NAME, port);
    }

    @Override
    public Option<Throwable> verifyClientSession(String host, SSLSession session) {
        return Option.empty();
    }

    @Override
    public Option<Throwable> verifyServerSession(String host, SSLSession session) {
        return Option.empty();
    }

    private static SslContext build(SslContextBuilder builder) {
        return Certificates.build(builder.sslProvider(SslProvider.JDK).protocols("TLSv1.3"));
    }
}
