package dev.sortie.api.security;

import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.security.authentication.AuthenticationServiceException;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.core.AuthenticationException;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Why a request is not let in, as errors that the API turns into problem details. */
final class Denials {
    private Denials() {}

    static Mono<Void> notSignedIn(ServerWebExchange exchange, AuthenticationException cause) {
        if (cause instanceof AuthenticationServiceException) {
            return refuse(HttpStatus.SERVICE_UNAVAILABLE, cause.getMessage());
        }
        boolean shown = cause instanceof BadCredentialsException;
        exchange.getResponse()
                .getHeaders()
                .set(HttpHeaders.WWW_AUTHENTICATE, shown ? "Bearer error=\"invalid_token\"" : "Bearer");
        return refuse(
                HttpStatus.UNAUTHORIZED,
                shown ? cause.getMessage() : "Send a token in the header 'Authorization: Bearer <token>'.");
    }

    static Mono<Void> lacksRole(ServerWebExchange exchange) {
        exchange.getResponse().getHeaders().set(HttpHeaders.WWW_AUTHENTICATE, "Bearer error=\"insufficient_scope\"");
        return refuse(HttpStatus.FORBIDDEN, "This needs the " + Routes.needed(exchange.getRequest()) + " role.");
    }

    static Mono<Void> refuse(HttpStatus status, @Nullable String detail) {
        return Mono.error(new ResponseStatusException(status, detail));
    }
}
