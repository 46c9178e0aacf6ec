package dev.sortie.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.common.Json;
import java.security.Principal;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Small steps that the controllers share. */
final class Replies {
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

    static Mono<Void> write(ServerHttpResponse response, HttpStatus status, String contentType, Object value) {
        response.setStatusCode(status);
        response.getHeaders().set(HttpHeaders.CONTENT_TYPE, contentType);
        return response.writeWith(
                Mono.just(response.bufferFactory().wrap(Json.write(value).getBytes(UTF_8))));
    }

    /** Whether the client asks for XML before JSON. */
    static boolean wantsXml(ServerWebExchange exchange) {
        List<MediaType> accepted = exchange.getRequest().getHeaders().getAccept();
        return !accepted.isEmpty() && Bodies.isXml(accepted.get(0));
    }

    static ResponseEntity<Object> xml(String text) {
        return ResponseEntity.ok()
                .contentType(new MediaType(MediaType.APPLICATION_XML, UTF_8))
                .body(text);
    }

    static ResponseEntity<Object> json(Object value) {
        return ResponseEntity.ok().contentType(MediaType.APPLICATION_JSON).body(value);
    }
}
