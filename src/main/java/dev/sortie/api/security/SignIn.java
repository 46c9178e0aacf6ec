package dev.sortie.api.security;

import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.authentication.ReactiveAuthenticationManager;
import org.springframework.security.core.Authentication;
import org.springframework.security.web.authentication.preauth.PreAuthenticatedAuthenticationToken;
import org.springframework.security.web.server.authentication.ServerAuthenticationConverter;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Finds out who sent a request. With no credentials set up, whoever gets past {@link LocalOnly} is an admin. */
final class SignIn implements ServerAuthenticationConverter, ReactiveAuthenticationManager {
    private static final String BEARER = "Bearer ";

    /** Well below the server's limit on all headers, whose refusal has no body to say why. */
    private static final int LONGEST_TOKEN = 32 << 10;

    private static final Mono<Authentication> ANYONE = Mono.just(new Caller("anonymous", Role.ADMIN, null));

    private final Tokens tokens;
    private final @Nullable Jwts jwts;

    SignIn(Tokens tokens, @Nullable Jwts jwts) {
        this.tokens = tokens;
        this.jwts = jwts;
    }

    static BadCredentialsException unknownToken() {
        return new BadCredentialsException("The bearer token is not valid.");
    }

    boolean isRequired() {
        return !tokens.isEmpty() || jwts != null;
    }

    /** Spring's own converter refuses the punctuation that generated passwords have. */
    @Override
    public Mono<Authentication> convert(ServerWebExchange exchange) {
        if (!isRequired()) {
            return ANYONE;
        }
        String header = exchange.getRequest().getHeaders().getFirst(HttpHeaders.AUTHORIZATION);
        if (header == null || !header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
            return Mono.empty();
        }
        if (header.length() > LONGEST_TOKEN + BEARER.length()) {
            return Mono.error(new ResponseStatusException(
                    HttpStatus.REQUEST_HEADER_FIELDS_TOO_LARGE,
                    "The bearer token is larger than the limit of " + (LONGEST_TOKEN >> 10)
                            + " KiB. Have the identity provider put fewer groups or roles into it."));
        }
        return Mono.just(new PreAuthenticatedAuthenticationToken(
                "", header.substring(BEARER.length()).strip()));
    }

    @Override
    public Mono<Authentication> authenticate(Authentication shown) {
        if (!(shown.getCredentials() instanceof String token)) {
            return Mono.just(shown);
        }
        Caller known = tokens.find(token);
        if (known != null) {
            return Mono.just(known);
        }
        Mono<Caller> vouchedFor = jwts == null ? Mono.empty() : jwts.find(token);
        return vouchedFor.cast(Authentication.class).switchIfEmpty(Mono.error(SignIn::unknownToken));
    }
}
