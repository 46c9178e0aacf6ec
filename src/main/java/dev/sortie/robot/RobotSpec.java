package dev.sortie.robot;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sortie.common.Labels;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How to reach a robot.
 *
 * @param url null for an adapter that needs none, and for a robot that dials in
 * @param token what Sortie shows the robot or, if that dials in, what the robot must show
 * @param options for the adapter; they are kept as secret as the token
 * @param afterFailure {@code hold} or {@code continue}, or null for the service's setting
 * @param labels for pools to choose it by
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record RobotSpec(
        String id,
        String adapter,
        @Nullable String url,
        @Nullable String token,
        @Nullable Tls tls,
        Map<String, String> options,
        @Nullable String afterFailure,
        Map<String, String> labels,
        @Nullable IdleTree idle) {
    /** What an id may look like. It stands in paths, labels and log lines. */
    public static final Pattern ID = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{N}_.:-]{0,127}");

    /** PEM texts: the authorities to trust instead of the system's, and Sortie's own certificate and key. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Tls(
            @Nullable String caCertificate,
            @Nullable String certificate,
            @Nullable String privateKey) {
        @Override
        public String toString() {
            return "Tls";
        }
    }

    public RobotSpec {
        options = options == null ? Map.of() : Map.copyOf(options);
        labels = Labels.of(labels);
    }

    public RobotSpec(
            String id,
            String adapter,
            @Nullable String url,
            @Nullable String token,
            @Nullable Tls tls,
            Map<String, String> options) {
        this(id, adapter, url, token, tls, options, null, Map.of(), null);
    }

    public static RobotSpec of(String id, String adapter, @Nullable String url) {
        return new RobotSpec(id, adapter, url, null, null, Map.of());
    }

    /** Whether the two differ at most in what no adapter needs. */
    public boolean connectsLike(RobotSpec other) {
        return new RobotSpec(id, adapter, url, token, tls, options, other.afterFailure, other.labels, other.idle)
                .equals(other);
    }

    @Override
    public String toString() {
        return id + " (" + adapter + ")";
    }
}
