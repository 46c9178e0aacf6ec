package dev.sortie.adapter.net;

import static java.util.Objects.requireNonNull;

import dev.sortie.robot.RobotSpec;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.function.Function;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.pem.PemContent;

/** Turns PEM texts into TLS settings. Refusals name the setting and never its content. */
public final class Certificates {
    private Certificates() {}

    public static SslContextBuilder client(RobotSpec.@Nullable Tls tls) {
        SslContextBuilder builder = SslContextBuilder.forClient().endpointIdentificationAlgorithm("HTTPS");
        if (tls != null && tls.caCertificate() != null) {
            builder.trustManager(certificates(tls.caCertificate(), "CA certificate"));
        }
        if (tls != null && (tls.certificate() != null || tls.privateKey() != null)) {
            builder.keyManager(key(tls.privateKey()), certificates(tls.certificate(), "certificate"));
        }
        return builder;
    }

    /** With a CA certificate, every client must show a certificate that it signed. */
    public static SslContextBuilder server(RobotSpec.Tls tls) {
        SslContextBuilder builder =
                SslContextBuilder.forServer(key(tls.privateKey()), certificates(tls.certificate(), "certificate"));
        if (tls.caCertificate() != null) {
            builder.trustManager(certificates(tls.caCertificate(), "CA certificate"))
                    .clientAuth(ClientAuth.REQUIRE);
        }
        return builder;
    }

    public static SslContext build(SslContextBuilder builder) {
        try {
            return builder.build();
        } catch (SSLException e) {
            throw new IllegalArgumentException("The TLS certificate and private key cannot be used together.", e);
        }
    }

    /** Reads the files that are given. Returns null if none is. */
    public static RobotSpec.@Nullable Tls read(
            @Nullable Path caCertificate, @Nullable Path certificate, @Nullable Path privateKey) {
        return caCertificate == null && certificate == null && privateKey == null
                ? null
                : new RobotSpec.Tls(read(caCertificate), read(certificate), read(privateKey));
    }

    private static @Nullable String read(@Nullable Path file) {
        try {
            return file == null ? null : Files.readString(file);
        } catch (IOException e) {
            throw new IllegalArgumentException("The TLS file " + file + " cannot be read.", e);
        }
    }

    private static List<X509Certificate> certificates(@Nullable String pem, String what) {
        return parse(pem, PemContent::getCertificates, "The TLS " + what + " must be a certificate in PEM form.");
    }

    private static PrivateKey key(@Nullable String pem) {
        return parse(pem, PemContent::getPrivateKey, "The TLS private key must be an unencrypted key in PEM form.");
    }

    private static <T> T parse(@Nullable String pem, Function<PemContent, @Nullable T> part, String refusal) {
        try {
            return requireNonNull(part.apply(requireNonNull(PemContent.of(pem))));
        } catch (RuntimeException e) {
            // The cause may quote the key.
            throw new IllegalArgumentException(refusal);
        }
    }
}
