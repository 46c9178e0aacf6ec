package dev.sortie.api.security;

import static java.util.Objects.requireNonNullElse;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.security.authentication.AuthenticationServiceException;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.oauth2.jwt.BadJwtException;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.JwtValidationException;
import org.springframework.security.oauth2.jwt.ReactiveJwtDecoder;
import reactor.core.publisher.Mono;

/** Turns an identity provider's token into a caller, with the highest role that it lists. */
final class Jwts {
    private final ReactiveJwtDecoder decoder;
    private final SecuritySettings settings;

    Jwts(ReactiveJwtDecoder decoder, SecuritySettings settings) {
        this.decoder = decoder;
        this.settings = settings;
    }

    Mono<Caller> find(String token) {
        if (StringUtils.countMatches(token, '.') != 2) {
            return Mono.empty();
        }
        return Mono.defer(() -> decoder.decode(token)).onErrorMap(Jwts::refusal).map(this::caller);
    }

    private Caller caller(Jwt jwt) {
        Object claim = claim(jwt, settings.rolesClaim());
        Collection<?> listed = claim instanceof Collection<?> list
                ? list
                : List.of(String.valueOf(claim).split(" ", -1));
        Role highest = null;
        for (Role role : Role.values()) {
            if (listed.contains(settings.rolePrefix() + role)) {
                highest = role;
            }
        }
        Object name = claim(jwt, settings.nameClaim());
        return new Caller(
                String.valueOf(name == null ? requireNonNullElse(jwt.getSubject(), "unnamed") : name),
                highest,
                jwt.getExpiresAt());
    }

    /** A claim's own name may hold dots, as those that are URLs do. */
    private static @Nullable Object claim(Jwt jwt, String path) {
        if (jwt.hasClaim(path)) {
            return jwt.getClaim(path);
        }
        Object value = jwt.getClaims();
        for (String name : path.split("\\.", -1)) {
            value = value instanceof Map<?, ?> object ? object.get(name) : null;
        }
        return value;
    }

    private static AuthenticationException refusal(Throwable cause) {
        if (cause instanceof JwtValidationException) {
            // Its signature is good, so its holder may know what is wrong with it.
            return new BadCredentialsException("The bearer token is not valid: " + cause.getMessage());
        }
        if (cause instanceof BadJwtException) {
            return SignIn.unknownToken();
        }
        return new AuthenticationServiceException("The identity provider cannot be reached to check the token.");
    }
}
