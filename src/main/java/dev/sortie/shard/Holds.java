package dev.sortie.shard;

import dev.sortie.model.Hold;
import dev.sortie.model.MissionSummary;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All the holds on one robot at one moment, the strongest first, and what they keep from happening. */
record Holds(List<Hold> all) {
    static final Holds NONE = new Holds(List.of());

    static Holds of(List<Hold> own, List<Hold> fleet) {
        return fleet.isEmpty() && own.isEmpty()
                ? NONE
                : new Holds(Stream.concat(own.stream(), fleet.stream())
                        .sorted(Comparator.comparing(Hold::kind))
                        .toList());
    }

    @Nullable
    Hold strongest() {
        return all.isEmpty() ? null : all.get(0);
    }

    /** Whether a mission that has the robot must stand still. */
    boolean stop(MissionSummary mission) {
        return !all.isEmpty() && binding(mission).anyMatch(hold -> hold.kind().stops());
    }

    /** Whether a mission may not have the robot, for the first time or again after a preemption. */
    boolean keepBack(MissionSummary mission) {
        return !all.isEmpty()
                && binding(mission).anyMatch(hold -> switch (hold.kind()) {
                    case OPERATOR, FLEET, OUTAGE -> true;
                    case DRAIN -> mission.startedAt() == null;
                    case FAILURE -> !mission.createdAt().isAfter(hold.at()) || mission.awaitsPool() || mission.idle();
                });
    }

    /** An {@code overrideHold} from before an outage was meant for a situation that may be long over. */
    private Stream<Hold> binding(MissionSummary mission) {
        return all.stream()
                .filter(hold -> !mission.overrideHold()
                        || (hold.kind() == Hold.Kind.OUTAGE
                                && mission.createdAt().isBefore(hold.at())));
    }
}
