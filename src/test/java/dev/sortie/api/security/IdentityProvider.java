package dev.sortie.api.security;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/** An OIDC provider on loopback: discovery, keys, and tokens signed with them. */
public final class IdentityProvider implements AutoCloseable {
    private volatile RSAKey key = newKey();
    private volatile boolean hangs;
    private final AtomicInteger fetches = new AtomicInteger();
    private final DisposableServer server = HttpServer.create()
            .host("127.0.0.1")
            .handle((request, response) -> response.header("Content-Type", "application/json")
                    .sendString(hangs ? Mono.never() : Mono.just(request.uri().equals("/keys") ? keys() : discovery())))
            .bindNow();

    public String issuer() {
        return "http://127.0.0.1:" + server.port();
    }

    /** Withdraws the key, and signs with a new one from now on. */
    void rotate() {
        key = newKey();
    }

    void hang(boolean hangs) {
        this.hangs = hangs;
    }

    int fetches() {
        return fetches.get();
    }

    private String keys() {
        fetches.incrementAndGet();
        return new JWKSet(key).toString();
    }

    private String discovery() {
        return "{\"issuer\": \"%s\", \"jwks_uri\": \"%s/keys\"}".formatted(issuer(), issuer());
    }

    /** Ada's claims, good for an hour. */
    public JWTClaimsSet.Builder claims(String... roles) {
        return new JWTClaimsSet.Builder()
                .issuer(issuer())
                .audience("sortie")
                .subject("ada")
                .claim("exp", Instant.now().plus(Duration.ofHours(1)).getEpochSecond())
                .claim("realm_access", Map.of("roles", List.of(roles)));
    }

    public String sign(JWTClaimsSet.Builder claims) {
        return sign(claims, null);
    }

    String sign(JWTClaimsSet.Builder claims, JOSEObjectType type) {
        SignedJWT jwt = new SignedJWT(
                new JWSHeader.Builder(JWSAlgorithm.RS256)
                        .type(type)
                        .keyID(key.getKeyID())
                        .build(),
                claims.build());
        try {
            jwt.sign(new RSASSASigner(key));
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
        return jwt.serialize();
    }

    private static RSAKey newKey() {
        try {
            return new RSAKeyGenerator(2048).keyIDFromThumbprint(true).generate();
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        server.disposeNow();
    }
}
