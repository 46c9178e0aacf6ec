package dev.sortie.adapter.net;

import dev.sortie.executor.Batching;
import dev.sortie.executor.Wakeups;
import io.netty.channel.SelectStrategy;
import io.netty.util.IntSupplier;
import java.util.concurrent.locks.LockSupport;

/** Has a network loop with many busy sockets look at them every two milliseconds, instead of waking for each message. */
final class BatchingSelect implements SelectStrategy {
    private static final long PAUSE_NANOS = 2_000_000;

    private final Batching batching = new Batching(PAUSE_NANOS);
    private long lastLook;

    @Override
    public int calculateStrategy(IntSupplier selectNow, boolean hasTasks) throws Exception {
        Wakeups.flush();
        if (hasTasks) {
            return selectNow.get();
        }
        long now = System.nanoTime();
        if (!batching.shouldPause(now)) {
            lastLook = now;
            return SELECT;
        }
        LockSupport.parkNanos(lastLook + PAUSE_NANOS - now);
        lastLook = System.nanoTime();
        int ready = selectNow.get();
        batching.gathered(ready);
        return ready;
    }
}
