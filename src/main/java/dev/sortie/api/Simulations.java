package dev.sortie.api;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** The few threads that dry runs and replays take turns on. A run whose client has left is interrupted. */
@Component
final class Simulations implements AutoCloseable {
    static final int MAX_WAITING = 256;

    private final Scheduler scheduler;

    Simulations() {
        int threads = Math.max(2, Runtime.getRuntime().availableProcessors() / 2);
        scheduler = Schedulers.fromExecutorService(new ThreadPoolExecutor(
                threads,
                threads,
                0,
                TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(MAX_WAITING),
                new CustomizableThreadFactory("sortie-simulation-")));
    }

    <T> Mono<T> run(Callable<T> simulation) {
        return Mono.fromCallable(simulation).subscribeOn(scheduler);
    }

    @Override
    public void close() {
        scheduler.dispose();
    }
}
