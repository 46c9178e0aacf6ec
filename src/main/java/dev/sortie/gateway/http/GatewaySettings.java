package dev.sortie.gateway.http;

import dev.sortie.engine.nodes.http.RequestParts;
import dev.sortie.robot.RobotSpec;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import org.hibernate.validator.constraints.time.DurationMax;
import org.hibernate.validator.constraints.time.DurationMin;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.util.unit.DataSize;
import org.springframework.validation.annotation.Validated;

/** @param services the outside services that trees may call, by their names */
@Validated
@ConfigurationProperties("sortie")
record GatewaySettings(@DefaultValue Map<String, @Valid Service> services) {
    /**
     * @param name serves where the key cannot spell it, as in an environment variable
     * @param token sent as a bearer token
     * @param idempotent whether it carries out a call only once for each Idempotency-Key
     * @param maxCalls the most calls under way in one process
     */
    record Service(
            @Nullable String name,
            @DefaultValue("") String url,
            @Nullable String token,
            @DefaultValue Map<String, String> headers,
            RobotSpec.@Nullable Tls tls,
            @DefaultValue("false") boolean idempotent,

            @DefaultValue("10s")
            @DurationUnit(ChronoUnit.SECONDS)
            @DurationMin(millis = 1)
            @DurationMax(millis = RequestParts.MAX_TIMEOUT_MS)
            Duration timeout,

            @DefaultValue("256") @Min(1) @Max(10_000) int maxCalls,
            @DefaultValue("1MB") DataSize maxReply) {
        @Override
        public String toString() {
            return "Service";
        }
    }
}
