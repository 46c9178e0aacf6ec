package dev.sortie.engine;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The {@link Alarm} nodes of a program. */
final class Alarms {
    private final Alarm[] all;

    Alarms(Stream<Node> nodes) {
        all = nodes.filter(Alarm.class::isInstance).map(Alarm.class::cast).toArray(Alarm[]::new);
    }

    /** Rings those that are due, earliest first, and returns the next deadline. */
    long ring(TreeState state) {
        if (earliest(state) <= state.now()) {
            List<Alarm> due = Stream.of(all)
                    .filter(alarm -> alarm.deadline(state) <= state.now())
                    .sorted(Comparator.comparingLong(alarm -> alarm.deadline(state)))
                    .toList();
            for (Alarm alarm : due) {
                // An earlier one may have halted it.
                if (alarm.deadline(state) <= state.now()) {
                    alarm.ring(state);
                }
            }
        }
        return earliest(state);
    }

    private long earliest(TreeState state) {
        long earliest = Alarm.NONE;
        for (Alarm alarm : all) {
            earliest = Math.min(earliest, alarm.deadline(state));
        }
        return earliest;
    }
}
