package dev.sortie.api.security;

import java.time.Duration;
import java.time.Instant;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/** Ends an event stream when its token runs out. The client resumes with a fresh one. */
final class StreamExpiry implements WebFilter {
    /** Spring Security accepts a JWT for this long after its end, since clocks differ. */
    private static final Duration CLOCK_SKEW = Duration.ofSeconds(60);

    private static final Duration LONGEST = Duration.ofDays(365);

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        if (!exchange.getRequest().getURI().getPath().contains("/events")) {
            return chain.filter(exchange);
        }
        return exchange.<Caller>getPrincipal()
                .mapNotNull(Caller::expiresAt)
                .map(end -> Duration.between(Instant.now(), end).plus(CLOCK_SKEW))
                .filter(left -> left.compareTo(LONGEST) < 0)
                .map(left -> chain.filter(exchange).take(left))
                .defaultIfEmpty(Mono.defer(() -> chain.filter(exchange)))
                .flatMap(stream -> stream);
    }
}
