package dev.sortie.mission;

import dev.sortie.executor.Loop;
import dev.sortie.executor.Timer;
import dev.sortie.mission.checkpoint.Checkpoint;

/** A stopwatch that acts once it has run for its limit. */
final class TimeLimit extends Timer {
    private final long limit;
    private final Runnable expired;
    private long used;
    private long since = NEVER;

    TimeLimit(Loop loop, long limit, long used, Runnable expired) {
        super(loop);
        this.limit = limit;
        this.used = used;
        this.expired = expired;
    }

    void setRunning(boolean running) {
        if (running != (since != NEVER)) {
            used = reading().millis();
            since = running ? loop.now() : NEVER;
            fireAt(running ? since + limit - used : NEVER);
        }
    }

    Checkpoint.Reading reading() {
        return new Checkpoint.Reading(since == NEVER ? used : used + loop.now() - since, since != NEVER);
    }

    @Override
    protected void fire() {
        expired.run();
    }
}
