package dev.sortie.service;

import dev.sortie.executor.Loop;
import dev.sortie.executor.LoopThread;
import dev.sortie.executor.Time;
import dev.sortie.memory.Pace;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** The service's own threads: a few of each kind, and none for a mission, a robot or a timer. */
final class Threads implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Threads.class);
    private static final int READERS = 8;
    private static final int MAX_COMPILERS = 256;
    private static final long COMMIT_RETRY_MILLIS = 250;

    final Time time = Time.system();
    final List<Loop> loops;
    final ExecutorService journal = pool(haltingOnDeath("sortie-journal"), 1);
    final Executor journalAfterPause =
            CompletableFuture.delayedExecutor(COMMIT_RETRY_MILLIS, TimeUnit.MILLISECONDS, journal);
    final ExecutorService reader = pool("reader", READERS);
    final ExecutorService compiler;
    final ExecutorService renderer;

    private final List<LoopThread> loopThreads;

    Threads(int count, int heavyAtOnce) {
        loops = Stream.generate(() -> new Loop(time)).limit(count).toList();
        loopThreads = IntStream.range(0, count)
                .mapToObj(index -> new LoopThread(loops.get(index), haltingOnDeath("sortie-loop-" + index)))
                .toList();
        // One thread of each pool is always left for small tasks.
        int size = Math.max(heavyAtOnce + 1, count / 2);
        compiler = forkJoinPool("compiler", size);
        renderer = pool("renderer", size);
    }

    Pace.Ticks ticks() {
        return new Pace.Ticks(
                loops.stream()
                        .mapToLong(loop -> loop.stats().lateness().count())
                        .sum(),
                loops.stream().mapToLong(loop -> loop.stats().late()).sum());
    }

    @Override
    public void close() {
        loopThreads.forEach(LoopThread::close);
        List.of(journal, reader, compiler, renderer).forEach(ExecutorService::shutdownNow);
    }

    /** Without such a thread missions would hang while the process looks alive. A restart recovers them. */
    private static ThreadFactory haltingOnDeath(String name) {
        return task -> {
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            thread.setUncaughtExceptionHandler((dead, cause) -> {
                try {
                    LOG.error("The thread {} died, so the process ends", name, cause);
                } finally {
                    Runtime.getRuntime().halt(1);
                }
            });
            return thread;
        };
    }

    private static ExecutorService pool(String name, int size) {
        CustomizableThreadFactory factory = new CustomizableThreadFactory("sortie-" + name + "-");
        factory.setDaemon(true);
        return pool(factory, size);
    }

    /** A pool that adds a thread in place of each one that waits for a heavy task's turn. */
    private static ExecutorService forkJoinPool(String name, int size) {
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        AtomicInteger made = new AtomicInteger();
        ForkJoinPool.ForkJoinWorkerThreadFactory factory = pool -> {
            ForkJoinWorkerThread thread = ForkJoinPool.defaultForkJoinWorkerThreadFactory.newThread(pool);
            thread.setName("sortie-" + name + "-" + made.incrementAndGet());
            thread.setContextClassLoader(loader);
            return thread;
        };
        // The minimum of running threads is the whole size. By default, one is added only if none runs at all.
        return new ForkJoinPool(
                size, factory, null, true, size, MAX_COMPILERS, size, pool -> true, 1, TimeUnit.MINUTES);
    }

    /** Its queue is bounded by the number of requests that the API lets in. */
    private static ExecutorService pool(ThreadFactory factory, int size) {
        return new ThreadPoolExecutor(
                size,
                size,
                0,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                factory,
                new ThreadPoolExecutor.DiscardPolicy());
    }
}
