package dev.sortie.dispatch;

import dev.sortie.common.Json;
import dev.sortie.model.Capabilities;
import dev.sortie.robot.Report;
import dev.sortie.script.Values;
import dev.sortie.tree.Target;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the dispatcher is told of a robot.
 *
 * @param epoch with {@code serial}, it orders the reports of a robot, which may arrive out of order
 */
public record Candidate(String robot, long epoch, long serial, Traits traits) {
    /** In the order in which a waiting mission names them as its reason. */
    public enum Availability {
        FREE,
        /** It runs its idle tree, which gives way. */
        IDLING,
        BUSY,
        HELD,
        OFFLINE;

        public boolean takesWork() {
            return this == FREE || this == IDLING;
        }
    }

    /**
     * What a robot can do.
     *
     * @param hash the same for robots for which a tree loads alike
     * @param leaves null if the robot has not listed them
     */
    public record Offer(
            String hash, boolean simulated, @Nullable Set<String> leaves) {
        public static Offer of(Capabilities capabilities) {
            List<Report.Leaf> leaves = capabilities.leaves();
            return new Offer(
                    Json.hash(Json.canonical(capabilities)),
                    capabilities.mode() == Target.Mode.SIMULATED_ROBOT,
                    leaves == null
                            ? null
                            : leaves.stream().map(Report.Leaf::id).collect(Collectors.toUnmodifiableSet()));
        }
    }

    /** {@code telemetry} has only the values that waiting missions read. */
    public record Traits(
            Availability availability, Map<String, String> labels, Offer offer, Map<String, Object> telemetry) {
        public Traits {
            telemetry = telemetry.entrySet().stream()
                    .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, entry -> Values.of(entry.getValue())));
        }
    }

    boolean isLaterThan(Candidate other) {
        return epoch != other.epoch ? epoch > other.epoch : serial > other.serial;
    }

    Candidate outOfReach() {
        return new Candidate(
                robot, epoch, serial, new Traits(Availability.OFFLINE, traits.labels(), traits.offer(), Map.of()));
    }
}
