package dev.sortie.engine;

import java.util.stream.Stream;

/** The {@link Alarm} nodes of a program. */
final class Alarms {
    /**
     * Each pass rings the alarms of one deadline. To bound the work, the last pass rings all that are still due, in
     * tree order.
     */
    private static final int MOST_PASSES = 64;

    private final Alarm[] all;

    Alarms(Stream<Alarm> alarms) {
        all = alarms.toArray(Alarm[]::new);
    }

    /** Rings those that are due, earliest first, and returns the next deadline. */
    long ring(TreeState state) {
        long next = earliest(state);
        for (int pass = 1; next <= state.now && pass <= MOST_PASSES; pass++) {
            long due = pass < MOST_PASSES ? next : state.now;
            for (Alarm alarm : all) {
                if (alarm.deadline(state) <= due) {
                    alarm.ring(state);
                }
            }
            next = earliest(state);
        }
        return next;
    }

    private long earliest(TreeState state) {
        long earliest = Alarm.NONE;
        for (Alarm alarm : all) {
            earliest = Math.min(earliest, alarm.deadline(state));
        }
        return earliest;
    }
}
