package dev.sortie.model;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A resource as users see it.
 *
 * @param holders one for each robot, and for each mission without a robot, that has it
 * @param waiting the first of those that wait, in the order in which they will have it
 */
public record ResourceView(String name, int capacity, List<Holder> holders, List<Waiter> waiting, int waitingCount) {
    /** {@code kept} says that the mission is done with it, and that it stays with the robot until it is released. */
    public record Holder(
            String mission, String name, @Nullable String robot, Instant since, boolean kept) {}

    /** {@code resources} are all that it asks for at once. */
    public record Waiter(
            String mission, String name, @Nullable String robot, Instant since, int priority, List<String> resources) {}

    /** The answer to a change. */
    public record Stored(ResourceView resource, boolean created) {}
}
