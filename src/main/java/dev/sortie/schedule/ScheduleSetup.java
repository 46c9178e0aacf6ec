package dev.sortie.schedule;

import java.util.concurrent.Executor;

/**
 * What the schedules of all shards share.
 *
 * @param workers for what would hold up a loop
 * @param lateMillis how long after its time a mission may still be submitted
 */
public record ScheduleSetup(ScheduleLauncher launcher, Executor workers, long lateMillis, Observer observer) {
    /** Hears what is worth measuring. It is called on tick loops, so it must be quick. */
    public interface Observer {

        /** This process has gained schedules or, if negative, lost them. */
        default void owned(int change) {}

        default void decided(ScheduleRun run, long lateMillis) {}
    }
}
