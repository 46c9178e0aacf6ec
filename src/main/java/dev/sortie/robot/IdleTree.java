package dev.sortie.robot;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * What a robot does when it has nothing else.
 *
 * @param treeName a tree of the library
 * @param when a script over its telemetry that must be true
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record IdleTree(String treeName, @Nullable String when) {
    public IdleTree {
        when = StringUtils.trimToNull(when);
    }
}
