package dev.sortie.robot;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The command to start an action.
 *
 * @param bootId what the robot last reported as such. One that has restarted since refuses the start
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Start(
        String id,
        String type,
        Map<String, Object> inputs,
        String missionId,
        long epoch,
        @Nullable String bootId) {}
