package dev.sortie.model;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sortie.common.Labels;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Which robots may take a mission. It is stored in this form too.
 *
 * @param labels the robot must have all of these
 * @param when a script that must be true
 * @param prefer a script whose highest value chooses among the robots that fit
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record PoolRule(
        @Nullable Map<String, String> labels,
        @Nullable String when,
        @Nullable String prefer) {
    public PoolRule {
        labels = Labels.of(labels);
        when = StringUtils.trimToNull(when);
        prefer = StringUtils.trimToNull(prefer);
    }

    public Map<String, String> wantedLabels() {
        return requireNonNullElse(labels, Map.of());
    }
}
