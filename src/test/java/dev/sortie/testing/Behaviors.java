package dev.sortie.testing;

import static dev.sortie.simrobot.Behavior.DEFAULT;

import dev.sortie.simrobot.Behavior;
import java.util.Set;

/** Behaviors of a simulated robot that differ from the default in one thing. */
public final class Behaviors {
    private Behaviors() {}

    public static Behavior reportingEvery(long millis) {
        return new Behavior(millis, DEFAULT.stopAfterMillis(), 0, 0, Set.of());
    }

    public static Behavior stoppingAfter(long millis) {
        return new Behavior(DEFAULT.idleReportMillis(), millis, 0, 0, Set.of());
    }

    public static Behavior delayedBy(long millis) {
        return new Behavior(DEFAULT.idleReportMillis(), DEFAULT.stopAfterMillis(), millis, 0, Set.of());
    }

    public static Behavior brakingFor(long millis) {
        return new Behavior(DEFAULT.idleReportMillis(), DEFAULT.stopAfterMillis(), 0, millis, Set.of());
    }

    public static Behavior refusing(Set<String> types) {
        return new Behavior(DEFAULT.idleReportMillis(), DEFAULT.stopAfterMillis(), 0, 0, types);
    }
}
