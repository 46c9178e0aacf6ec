package dev.sortie.executor;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Lets a thread that hands loops many tasks in a row wake each loop once, at the end of the row. */
public final class Wakeups {
    private static final ThreadLocal<@Nullable List<Thread>> DEFERRED = new ThreadLocal<>();

    private Wakeups() {}

    /** Wakes the loops that this thread has given tasks. Once it has called this, it must do so whenever it may block. */
    public static void flush() {
        List<Thread> deferred = DEFERRED.get();
        if (deferred == null) {
            DEFERRED.set(new ArrayList<>());
        } else {
            deferred.forEach(LockSupport::unpark);
            deferred.clear();
        }
    }

    static void wake(Thread loop) {
        List<Thread> deferred = DEFERRED.get();
        if (deferred == null) {
            LockSupport.unpark(loop);
        } else if (!deferred.contains(loop)) {
            deferred.add(loop);
        }
    }
}
