package dev.sortie.mission;

import dev.sortie.mission.checkpoint.Checkpoint;
import org.jspecify.annotations.Nullable;

/** A mission's two time limits: its own {@code timeoutMs}, and how long it waits for a robot that is offline. */
final class MissionTimeouts {
    interface Listener {
        void timedOut(long limitMillis);

        void linkTimedOut(long limitMillis);
    }

    private final LoopContext context;
    private final Listener listener;
    private final @Nullable TimeLimit running;
    private @Nullable TimeLimit offline;

    /** {@code usedMillis} is how much of the mission's {@code timeoutMs} has gone already. */
    MissionTimeouts(LoopContext context, @Nullable Long timeoutMs, long usedMillis, Listener listener) {
        this.context = context;
        this.listener = listener;
        running = timeoutMs == null
                ? null
                : new TimeLimit(context.loop(), timeoutMs, usedMillis, () -> listener.timedOut(timeoutMs));
    }

    /** Runs or stops each clock. The wait for the link begins afresh with each outage. */
    void set(boolean missionRuns, boolean waitsForLink) {
        if (running != null) {
            running.setRunning(missionRuns);
        }
        if (waitsForLink && offline == null) {
            long limit = context.timeouts().linkMillis();
            offline = new TimeLimit(context.loop(), limit, 0, () -> listener.linkTimedOut(limit));
            offline.setRunning(true);
        } else if (!waitsForLink && offline != null) {
            offline.cancel();
            offline = null;
        }
    }

    /** The time that counts towards {@code timeoutMs}. */
    Checkpoint.Reading used() {
        return running == null ? Checkpoint.Reading.ZERO : running.reading();
    }
}
