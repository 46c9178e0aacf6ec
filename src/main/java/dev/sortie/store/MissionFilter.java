package dev.sortie.store;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a mission must all meet to be found. An empty collection or null asks nothing, and the times are exclusive.
 *
 * @param name a part of its name, in any case
 * @param labels each as {@code key:value}
 * @param tree the library tree that it runs
 * @param waits the values of {@code waitingFor} that it may have
 * @param failedNode the path of the node in its error
 */
public record MissionFilter(
        Set<String> states,
        @Nullable String robot,
        @Nullable String name,
        List<String> labels,
        @Nullable String tree,
        Set<String> waits,
        @Nullable Instant createdAfter,
        @Nullable Instant createdBefore,
        @Nullable Instant endedAfter,
        @Nullable String failedNode) {
    public static MissionFilter of(Set<String> states, @Nullable String robot) {
        return new MissionFilter(states, robot, null, List.of(), null, Set.of(), null, null, null, null);
    }

    public MissionFilter withStates(Set<String> others) {
        return new MissionFilter(
                others, robot, name, labels, tree, waits, createdAfter, createdBefore, endedAfter, failedNode);
    }

    /** Whether it asks only what one index answers, so that a page reads no more than it shows. */
    public boolean isByStateAndRobot() {
        return equals(of(states, robot));
    }
}
