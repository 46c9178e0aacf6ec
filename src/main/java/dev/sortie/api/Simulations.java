package dev.sortie.api;

import dev.sortie.memory.Workers;
import java.util.function.Supplier;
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
        scheduler = Schedulers.fromExecutorService(BoundedPools.of("simulation", threads, MAX_WAITING));
    }

    <T> Mono<T> run(Supplier<T> simulation) {
        return Mono.defer(() -> Mono.fromSupplier(workers.counted(simulation)).subscribeOn(scheduler));
    }

    /** For a further piece of an answer that has begun. */
    <T> Mono<T> runNextPiece(Supplier<T> piece) {
        return Mono.defer(() -> Mono.fromSupplier(workers.continued(piece)).subscribeOn(scheduler));
    }

    @Override
    public void close() {
        scheduler.dispose();
    }
}
