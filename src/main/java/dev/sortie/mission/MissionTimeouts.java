package dev.sortie.mission;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sortie.executor.Timer;
import dev.sortie.mission.checkpoint.Checkpoint;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A mission's time limits: {@code timeoutMs}, {@code cleanupTimeoutMs}, {@code startBy}, and the wait for a lost link.
 */
final class MissionTimeouts {
    interface Listener {
        void timedOut(long limitMillis);

        void linkTimedOut(long limitMillis);

        void cleanupTimedOut(long limitMillis);

        void startDue();
    }

    private final LoopContext context;
    private final Listener listener;
    private final @Nullable TimeLimit running;
    private @Nullable TimeLimit cleaning;
    private @Nullable TimeLimit offline;
    private @Nullable Timer start;

    /** {@code usedMillis} is how much of the mission's {@code timeoutMs} has gone already. */
    MissionTimeouts(LoopContext context, @Nullable Long timeoutMs, long usedMillis, Listener listener) {
        this.context = context;
        this.listener = listener;
        running = timeoutMs == null
                ? null
                : new TimeLimit(context.loop(), timeoutMs, usedMillis, () -> listener.timedOut(timeoutMs));
    }

    /** Runs or stops each clock. The wait for the link begins afresh with each outage. */
    void setRunning(boolean missionRuns, boolean waitsForLink) {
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

    /** Sets up the clean-ups' clock, unless that has been done. */
    void limitCleanups(long limitMillis, long usedMillis) {
        if (cleaning == null) {
            cleaning =
                    new TimeLimit(context.loop(), limitMillis, usedMillis, () -> listener.cleanupTimedOut(limitMillis));
        }
    }

    void setCleaning(boolean runs) {
        if (cleaning != null) {
            cleaning.setRunning(runs);
        }
    }

    /** Returns whether the time has passed. If not, the listener hears when it does. Null takes that back. */
    @CanIgnoreReturnValue
    boolean awaitStart(@Nullable Instant startBy) {
        long left = startBy == null ? Timer.NEVER : startBy.toEpochMilli() - context.wallMillis();
        if (startBy != null && left >= 0) {
            start = start != null ? start : Timer.of(context.loop(), listener::startDue);
            start.fireAt(context.loop().now() + left + 1);
        } else if (start != null) {
            start.cancel();
        }
        return left < 0;
    }

    void stop() {
        setRunning(false, false);
        setCleaning(false);
        awaitStart(null);
    }

    /** The time that counts towards {@code timeoutMs}. */
    Checkpoint.Reading used() {
        return running == null ? Checkpoint.Reading.ZERO : running.reading();
    }

    Checkpoint.@Nullable Reading usedForCleanups() {
        return cleaning == null ? null : cleaning.reading();
    }
}
