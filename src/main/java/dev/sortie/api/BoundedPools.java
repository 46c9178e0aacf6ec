package dev.sortie.api;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** Makes the threads for a kind of request that takes long. */
final class BoundedPools {
    private BoundedPools() {}

    /** It throws {@link RejectedExecutionException} for a task that finds {@code maxWaiting} others waiting. */
    static ThreadPoolExecutor of(String name, int size, int maxWaiting) {
        CustomizableThreadFactory threads = new CustomizableThreadFactory("sortie-" + name + "-");
        threads.setDaemon(true);
        return new ThreadPoolExecutor(size, size, 0, TimeUnit.SECONDS, new ArrayBlockingQueue<>(maxWaiting), threads);
    }
}
