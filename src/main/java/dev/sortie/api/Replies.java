package dev.sortie.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.memory.HeapSize;
import dev.sortie.request.JsonBody;
import java.nio.ByteBuffer;
import java.security.Principal;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Small steps that the controllers share. */
final class Replies {
    static final int SLICE_BYTES = 8 << 10;
    static final int MAX_PAGE = 1000;

    /** A whole list. It is an object so that it can gain fields. */
    record Items<T>(List<T> items) {}

    private Replies() {}

    /** A client that hangs up does not take back what it asked for. */
    static <T> Mono<T> of(CompletableFuture<T> result) {
        // Cancelling a copy leaves the work alone, and keeps a failure that comes later out of the log.
        return Mono.fromFuture(result.copy());
    }

    /** Makes a request in the name of whoever sent the exchange. */
    static <T> Mono<T> asCaller(ServerWebExchange exchange, Function<String, CompletableFuture<T>> request) {
        return caller(exchange).flatMap(by -> of(request.apply(by)));
    }

    static Mono<String> caller(ServerWebExchange exchange) {
        return exchange.getPrincipal().map(Principal::getName).defaultIfEmpty("anonymous");
    }

    static boolean onlyReads(ServerHttpRequest request) {
        return request.getMethod().equals(HttpMethod.GET) || request.getMethod().equals(HttpMethod.HEAD);
    }

    /** How many items a page has for the {@code limit} of a query. */
    static int pageSize(int limit) {
        if (limit < 1) {
            throw new JsonBody.Invalid("'limit' must be at least 1.");
        }
        return Math.min(limit, MAX_PAGE);
    }

    /** The answer to a PUT. */
    static <T> ResponseEntity<T> stored(boolean created, T body) {
        return ResponseEntity.status(created ? HttpStatus.CREATED : HttpStatus.OK)
                .body(body);
    }

    /** Whether the client asks for XML before JSON. */
    static boolean wantsXml(ServerWebExchange exchange) {
        List<MediaType> accepted = exchange.getRequest().getHeaders().getAccept();
        return !accepted.isEmpty() && Bodies.isXml(accepted.get(0));
    }

    static ResponseEntity<Object> xml(ServerWebExchange exchange, String text) {
        // The text, and its bytes on their way to a client that may be slow.
        RequestLimits.memory(exchange).add(2 * HeapSize.text(text.length()));
        return ResponseEntity.ok()
                .contentType(new MediaType(MediaType.APPLICATION_XML, UTF_8))
                .body(text);
    }

    /** Cuts bytes small, since the server asks for over a hundred buffers ahead of a slow client. */
    static Flux<DataBuffer> slices(ServerHttpResponse response, byte[] bytes) {
        return Flux.range(0, (bytes.length + SLICE_BYTES - 1) / SLICE_BYTES).map(slice -> {
            int from = slice * SLICE_BYTES;
            return response.bufferFactory()
                    .wrap(ByteBuffer.wrap(bytes, from, Math.min(SLICE_BYTES, bytes.length - from)));
        });
    }

    static ResponseEntity<Object> json(Object value) {
        return ResponseEntity.ok().contentType(MediaType.APPLICATION_JSON).body(value);
    }
}
