package dev.sortie.model;

import dev.sortie.common.Refusal;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The holds that the caller of a resume has seen, so that it lifts none that was set meanwhile. */
public record SeenHolds(List<Hold> holds) {
    /** A robot shows the fleet's holds too, but its resume leaves them alone. */
    public SeenHolds withoutFleet() {
        return new SeenHolds(
                holds.stream().filter(hold -> hold.kind() != Hold.Kind.FLEET).toList());
    }

    public void requireSame(List<Hold> present) {
        require(new HashSet<>(holds).equals(Set.copyOf(present)));
    }

    /** For one shard, which knows only a part of what the caller has seen. */
    public void requireIncludes(List<Hold> present) {
        require(new HashSet<>(holds).containsAll(present));
    }

    private static void require(boolean unchanged) {
        if (!unchanged) {
            throw Refusal.conflict("The holds have changed since you saw them. Look at them again before you resume.");
        }
    }
}
