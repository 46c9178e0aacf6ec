package dev.sortie.api;

import dev.sortie.memory.MemoryBudget;
import dev.sortie.memory.Pace;
import dev.sortie.memory.Reservation;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.core.annotation.Order;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Bounds the size of a body and the time that it may take, and gives each request its part of the memory budget. */
@Component
@Order(0)
final class RequestLimits implements WebFilter {
    static final int MAX_BODY_BYTES = 16 << 20;
    static final int MAX_PARTS = 2000;

    private static final Duration LONGEST_GAP = Duration.ofSeconds(30);
    private static final String MEMORY = RequestLimits.class.getName();

    /** What a request counts as before it has a body. */
    private static final int BYTES_OF_A_REQUEST = 2048;

    /** A body up to this size does not wait behind large ones. */
    private static final int SMALL_BODY_BYTES = 64 << 10;

    /** A stop gets this much whether or not there is room. That is enough for a hold with the longest reason. */
    private static final int BYTES_OF_A_STOP = 16 << 10;

    private static final List<String> STOPS = List.of("/cancel", "/pause", "/hold", "/drain");

    private final MemoryBudget budget;
    private final Pace pace;

    RequestLimits(MemoryBudget budget, Pace pace) {
        this.pace = pace;
        this.budget = budget;
    }

    /** For what a request keeps between its tasks. It is given back when the answer has been sent. */
    static Reservation memory(ServerWebExchange exchange) {
        return exchange.getRequiredAttribute(MEMORY);
    }

    /** Adds to the request's {@link #memory}, or throws {@link NoRoom}. */
    static void take(ServerWebExchange exchange, long bytes) {
        take(exchange.getRequest(), memory(exchange), bytes);
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        Reservation memory = budget.reserve(MemoryBudget.Use.REQUESTS);
        Reservation largeBody = budget.reserve(MemoryBudget.Use.BODIES);
        ServerHttpRequest request = exchange.getRequest();
        ServerHttpRequest limited = new ServerHttpRequestDecorator(request) {
            @Override
            public Flux<DataBuffer> getBody() {
                return Flux.defer(() -> limited(request, memory, largeBody));
            }
        };
        exchange.getAttributes().put(MEMORY, memory);
        Runnable answered = pace.arrived();
        exchange.getResponse().beforeCommit(() -> Mono.fromRunnable(answered));
        return Mono.defer(() -> {
                    take(request, memory, BYTES_OF_A_REQUEST);
                    return chain.filter(exchange.mutate().request(limited).build());
                })
                .doFinally(signal -> {
                    answered.run();
                    memory.close();
                    largeBody.close();
                });
    }

    private static Flux<DataBuffer> limited(ServerHttpRequest request, Reservation memory, Reservation largeBody) {
        // A body that states its length is refused before any of it is read, or not at all.
        long stated = Math.max(0, request.getHeaders().getContentLength());
        count(request, stated, stated, memory, largeBody);
        AtomicLong size = new AtomicLong();
        return request.getBody()
                .timeout(
                        LONGEST_GAP,
                        Mono.error(() ->
                                new ResponseStatusException(HttpStatus.REQUEST_TIMEOUT, "The body stopped arriving.")))
                .doOnNext(buffer -> {
                    if (size.addAndGet(buffer.readableByteCount()) > stated) {
                        count(request, size.get(), buffer.readableByteCount(), memory, largeBody);
                    }
                });
    }

    private static void count(
            ServerHttpRequest request, long size, long growth, Reservation memory, Reservation largeBody) {
        if (size > MAX_BODY_BYTES) {
            throw new ResponseStatusException(
                    HttpStatus.CONTENT_TOO_LARGE,
                    "The body is larger than the limit of " + (MAX_BODY_BYTES >> 20) + " MiB.");
        }
        if (size <= SMALL_BODY_BYTES) {
            take(request, memory, growth);
        } else {
            largeBody.resize(size);
        }
    }

    private static void take(ServerHttpRequest request, Reservation memory, long bytes) {
        if (isStop(request) && memory.bytes() + bytes <= BYTES_OF_A_STOP) {
            memory.force(memory.bytes() + bytes);
        } else {
            memory.add(bytes);
        }
    }

    private static boolean isStop(ServerHttpRequest request) {
        String path = request.getPath().value();
        return request.getMethod().equals(HttpMethod.POST) && STOPS.stream().anyMatch(path::endsWith);
    }
}
