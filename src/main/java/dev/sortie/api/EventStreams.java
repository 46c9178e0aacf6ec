package dev.sortie.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.common.Refusal;
import dev.sortie.memory.HeapSize;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.memory.NoRoom;
import dev.sortie.memory.Reservation;
import dev.sortie.model.EventBatch;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.channel.Channel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.dao.DataAccessException;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.netty.http.server.HttpServerResponse;

/** Writes server-sent events. A stream asks for more only while its socket takes more, so a stalled one holds nothing. */
@Component
final class EventStreams {
    static final int MAX_STREAMS = 10_000;

    /** What happens within this time goes out in one write. */
    private static final Duration GATHER = Duration.ofMillis(10);

    private static final Duration RETRY = Duration.ofMillis(250);
    private static final int RETRIES_WHILE_STALLED = 240;
    private static final long KEEP_ALIVE_NANOS = Duration.ofSeconds(5).toNanos();
    private static final String KEEP_ALIVE = ": keep-alive\n\n";

    /** Gives the next events each time that it is asked. */
    interface Source {
        CompletableFuture<EventBatch> next();
    }

    private final MemoryBudget budget;
    private final AtomicInteger open = new AtomicInteger();
    private final Sinks.One<Boolean> shutdown = Sinks.one();

    EventStreams(MeterRegistry registry, MemoryBudget budget) {
        this.budget = budget;
        Gauge.builder("sortie.event.streams", open, AtomicInteger::get)
                .description("Open SSE streams")
                .register(registry);
    }

    /** Clients come back by themselves, and must not hold the shutdown up. */
    @EventListener(ContextClosedEvent.class)
    void endAll() {
        // With a management port the event comes twice.
        var unused = shutdown.tryEmitValue(true);
    }

    Mono<Void> serve(ServerHttpResponse response, Source source) {
        Reservation memory = budget.reserve(MemoryBudget.Use.REQUESTS);
        return Mono.defer(() -> {
                    if (open.incrementAndGet() > MAX_STREAMS) {
                        throw Refusal.overloaded("The limit of " + MAX_STREAMS + " event streams is reached.");
                    }
                    response.getHeaders().setContentType(MediaType.TEXT_EVENT_STREAM);
                    response.getHeaders().setCacheControl("no-store");
                    response.getHeaders().set("X-Accel-Buffering", "no");
                    Feed feed = new Feed(source);
                    ServerHttpResponseDecorator.<HttpServerResponse>getNativeResponse(response)
                            .withConnection(connection -> feed.channel = connection.channel());
                    return response.writeWith(Mono.defer(feed::next)
                            .repeat(() -> !feed.over)
                            .startWith(List.of(List.of(": open\n\n")))
                            .concatMap(texts -> buffers(response, texts, memory), 0)
                            .takeUntilOther(shutdown.asMono()));
                })
                .doFinally(signal -> {
                    open.decrementAndGet();
                    memory.close();
                });
    }

    /** Large events stay counted until the client has taken them. They were admitted when they were made. */
    private static Flux<DataBuffer> buffers(ServerHttpResponse response, List<String> texts, Reservation memory) {
        if (texts.stream().mapToLong(String::length).sum() <= Replies.SLICE_BYTES) {
            return Replies.slices(response, String.join("", texts).getBytes(UTF_8));
        }
        memory.force(2 * HeapSize.of(texts));
        return Flux.fromIterable(texts)
                .concatMap(text -> Replies.slices(response, text.getBytes(UTF_8)), 0)
                .timeout(RETRY.multipliedBy(RETRIES_WHILE_STALLED))
                .doOnComplete(() -> memory.force(0));
    }

    private static final class Feed {
        private final Source source;
        private @Nullable Channel channel;
        private Duration pause = Duration.ZERO;
        private long wroteAt = System.nanoTime();
        private int stalls;
        private boolean over;

        Feed(Source source) {
            this.source = source;
        }

        Mono<List<String>> next() {
            return pause.isZero() ? poll() : Mono.delay(pause).flatMap(unused -> poll());
        }

        private Mono<List<String>> poll() {
            pause = RETRY;
            if (channel != null && !channel.isWritable()) {
                if (++stalls > RETRIES_WHILE_STALLED) {
                    over = true;
                    var unused = channel.close();
                }
                return Mono.empty();
            }
            stalls = 0;
            return Replies.of(source.next())
                    .doOnNext(batch -> pause = GATHER)
                    .onErrorReturn(Feed::isTemporary, new EventBatch(List.of(), false))
                    .mapNotNull(this::texts);
        }

        private static boolean isTemporary(Throwable failure) {
            return failure instanceof DataAccessException
                    || failure instanceof NoRoom
                    || (failure instanceof Refusal refusal && refusal.kind() != Refusal.Kind.NOT_FOUND);
        }

        private @Nullable List<String> texts(EventBatch batch) {
            over = batch.over();
            if (batch.events().isEmpty() && System.nanoTime() - wroteAt < KEEP_ALIVE_NANOS) {
                return null;
            }
            wroteAt = System.nanoTime();
            List<String> texts = new ArrayList<>();
            StringBuilder text = new StringBuilder(batch.events().isEmpty() ? KEEP_ALIVE : "");
            for (EventBatch.Event event : batch.events()) {
                text.append("id: ")
                        .append(event.id())
                        .append("\nevent: ")
                        .append(event.type())
                        .append("\ndata: ");
                if (event.data().length() > Replies.SLICE_BYTES) {
                    // Large data is not copied.
                    Collections.addAll(texts, text.toString(), event.data());
                    text.setLength(0);
                } else {
                    text.append(event.data());
                }
                text.append("\n\n");
            }
            texts.add(text.toString());
            return texts;
        }
    }
}
