package dev.sortie.model;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What holds for all robots.
 *
 * @param hold the first of the fleet's holds, or null unless the fleet is held
 * @param holds all that the fleet's resume lifts: the fleet's holds, and those of robots, pools and schedules after an outage
 */
public record FleetView(@Nullable Hold hold, List<Hold> holds) {
    public static FleetView of(Stream<Hold> holds) {
        List<Hold> all = holds.distinct()
                .sorted(Comparator.comparing(Hold::kind).thenComparing(Hold::at))
                .toList();
        return new FleetView(
                all.stream()
                        .filter(hold -> hold.kind() == Hold.Kind.FLEET)
                        .findFirst()
                        .orElse(null),
                all);
    }

    /** Shards differ while a hold or a resume is on its way, or after one has failed halfway. */
    public FleetView and(FleetView other) {
        return of(Stream.concat(holds.stream(), other.holds.stream()));
    }
}
