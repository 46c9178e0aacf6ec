package dev.sortie.api;

import dev.sortie.memory.Workers;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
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

    private final Workers workers;

    Simulations(Workers workers) {
        this.workers = workers;
        int threads = Math.max(2, Runtime.getRuntime().availableProcessors() / 2);
        scheduler = Schedulers.fromExecutorService(new ThreadPoolExecutor(
                threads,
                threads,
                0,
                TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(MAX_WAITING),
                new CustomizableThreadFactory("sortie-simulation-")));
    }

    <T> Mono<T> run(Supplier<T> simulation) {
        return Mono.defer(() -> Mono.fromSupplier(workers.counted(simulation)).subscribeOn(scheduler));
    }

    /** For a further piece of an answer that has begun. */
    <T> Mono<T> goOn(Supplier<T> piece) {
        return Mono.defer(() -> Mono.fromSupplier(workers.continued(piece)).subscribeOn(scheduler));
    }

    @Override
    public void close() {
        scheduler.dispose();
    }
}
