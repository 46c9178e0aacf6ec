package dev.sortie.api;

import dev.sortie.memory.NoRoom;
import dev.sortie.memory.Workers;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferFactory;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;

/** Writes large replies as fast as their clients take them, each on a thread, and only a few at any moment. */
@Component
final class ReplyStreams implements AutoCloseable {
    private static final int MAX_OPEN = 128;

    /** A client that takes nothing for this long is dropped. */
    private static final Duration STALL_TIMEOUT = Duration.ofSeconds(30);

    /** A reply that keeps this much alive takes long to write. It is refused if it would share a core with many. */
    private static final int HEAVY_BYTES = 2 << 20;

    private static final int MAX_WRITING_ON_A_CORE = 3;

    private final ExecutorService threads =
            Executors.newCachedThreadPool(new CustomizableThreadFactory("sortie-reply-"));
    private final AtomicInteger open = new AtomicInteger();

    /** The open replies that do not wait for their clients. */
    private final AtomicInteger writing = new AtomicInteger();

    private final Semaphore cores;
    private final int maxWriting;

    ReplyStreams(Workers workers) {
        cores = new Semaphore(workers.heavyAtOnce(), true);
        maxWriting = workers.heavyAtOnce() * MAX_WRITING_ON_A_CORE;
    }

    /** Throws {@link NoRoom} if a reply that keeps these bytes alive should come later. */
    void requireRoom(long bytes) {
        if (open.get() >= MAX_OPEN || (bytes > HEAVY_BYTES && writing.get() >= maxWriting)) {
            throw NoRoom.now("Too many large replies are under way.");
        }
    }

    Flux<DataBuffer> open(DataBufferFactory buffers, Consumer<OutputStream> content) {
        Executor counted = task -> {
            open.incrementAndGet();
            writing.incrementAndGet();
            threads.execute(() -> {
                cores.acquireUninterruptibly();
                try {
                    task.run();
                } finally {
                    cores.release();
                    writing.decrementAndGet();
                    open.decrementAndGet();
                }
            });
        };
        return Flux.from(DataBufferUtils.outputStreamPublisher(
                        client -> content.accept(new Yielding(client)), buffers, counted, Replies.SLICE_BYTES))
                .timeout(STALL_TIMEOUT);
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }

    /** Gives up its core while it hands bytes on, which waits if the client is behind. */
    private final class Yielding extends OutputStream {
        private final OutputStream client;

        Yielding(OutputStream client) {
            this.client = client;
        }

        @Override
        public void write(int one) throws IOException {
            write(new byte[] {(byte) one}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            cores.release();
            writing.decrementAndGet();
            try {
                client.write(bytes, offset, length);
                client.flush();
            } finally {
                writing.incrementAndGet();
                cores.acquireUninterruptibly();
            }
        }
    }
}
