package dev.sortie.api;

import dev.sortie.common.Refusal;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.core.annotation.Order;
import org.springframework.core.io.buffer.DataBuffer;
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

/** Bounds the size of a body, the time that it may take, and how much all requests under way hold together. */
@Component
@Order(0)
final class RequestLimits implements WebFilter {
    static final int MAX_BODY_BYTES = 16 << 20;
    static final int MAX_PARTS = 2000;

    private static final Duration LONGEST_GAP = Duration.ofSeconds(30);

    /** What a request counts as before it has a body. */
    private static final int BYTES_OF_A_REQUEST = 2048;

    /** Small requests, cancels among them, are let in while large ones are refused. */
    private static final int SMALL_BYTES = 64 << 10;

    private final long budget =
            Math.max(2L * MAX_BODY_BYTES, Runtime.getRuntime().maxMemory() / 16);
    private final AtomicLong held = new AtomicLong();

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        ServerHttpRequest request = exchange.getRequest();
        AtomicLong size = new AtomicLong();
        ServerHttpRequest limited = new ServerHttpRequestDecorator(request) {
            @Override
            public Flux<DataBuffer> getBody() {
                if (request.getHeaders().getContentLength() > MAX_BODY_BYTES) {
                    return Flux.error(tooLarge());
                }
                return super.getBody()
                        .timeout(
                                LONGEST_GAP,
                                Mono.error(() -> new ResponseStatusException(
                                        HttpStatus.REQUEST_TIMEOUT, "The body stopped arriving.")))
                        .doOnNext(buffer -> take(size, buffer.readableByteCount()));
            }
        };
        return Mono.defer(() -> {
                    take(size, BYTES_OF_A_REQUEST);
                    return chain.filter(exchange.mutate().request(limited).build());
                })
                .doFinally(signal -> held.addAndGet(-size.getAndSet(0)));
    }

    private void take(AtomicLong size, int bytes) {
        long own = size.addAndGet(bytes);
        long all = held.addAndGet(bytes);
        if (own > MAX_BODY_BYTES + BYTES_OF_A_REQUEST) {
            throw tooLarge();
        }
        if (all > (own > SMALL_BYTES ? budget : 2 * budget)) {
            throw Refusal.overloaded("Too many requests are under way. Try again later.");
        }
    }

    private static ResponseStatusException tooLarge() {
        return new ResponseStatusException(
                HttpStatus.CONTENT_TOO_LARGE,
                "The body is larger than the limit of " + (MAX_BODY_BYTES >> 20) + " MiB.");
    }
}
