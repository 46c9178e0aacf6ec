package dev.sortie.adapter.grpc;

import java.net.InetAddress;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The listener for robots that dial in.
 *
 * @param port off unless set; 0 takes a free one
 * @param address the HTTP listener's unless set
 */
@ConfigurationProperties("sortie.grpc")
public record GrpcSettings(
        @Nullable Integer port,
        @Nullable InetAddress address,
        @DefaultValue Tls tls) {
    public static final GrpcSettings NO_LISTENER = new GrpcSettings(null, null, new Tls(null, null, null));

    /** PEM files. With a CA certificate, a robot must show a certificate that it signed, besides its token. */
    public record Tls(
            @Nullable Path certificate,
            @Nullable Path privateKey,
            @Nullable Path caCertificate) {}

    public GrpcSettings {
        if (port != null && (port < 0 || port > 65_535)) {
            throw new IllegalArgumentException("sortie.grpc.port must be from 0 to 65535");
        }
    }
}
