package dev.sortie.store;

import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** Threads for the store's upkeep, which never keep the process alive. */
final class Background {
    private Background() {}

    static ScheduledExecutorService thread(String name) {
        CustomizableThreadFactory threads = new CustomizableThreadFactory(name + "-");
        threads.setDaemon(true);
        return Executors.newSingleThreadScheduledExecutor(threads);
    }

    /** Repeats a task that handles its own failures, until the thread is shut down. */
    static void repeat(ScheduledExecutorService thread, Duration pause, Runnable task) {
        var unused = thread.scheduleWithFixedDelay(task, pause.toMillis(), pause.toMillis(), TimeUnit.MILLISECONDS);
    }
}
