package dev.sortie.api.security;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.source.JWKSecurityContextJWKSet;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.boot.security.oauth2.server.resource.autoconfigure.OAuth2ResourceServerProperties;
import org.springframework.security.oauth2.core.OAuth2Error;
import org.springframework.security.oauth2.core.OAuth2ErrorCodes;
import org.springframework.security.oauth2.core.OAuth2TokenValidator;
import org.springframework.security.oauth2.core.OAuth2TokenValidatorResult;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.JwtIssuerValidator;
import org.springframework.security.oauth2.jwt.JwtTypeValidator;
import org.springframework.security.oauth2.jwt.JwtValidators;
import org.springframework.security.oauth2.jwt.NimbusReactiveJwtDecoder;
import org.springframework.security.oauth2.jwt.ReactiveJwtDecoder;
import org.springframework.util.StringUtils;
import reactor.core.publisher.Mono;

/**
 * Builds what checks a JWT from Spring Boot's settings. Boot's own decoder keeps a provider's keys for ever, waits for
 * it without limit, and refuses access tokens of the type that RFC 9068 gives them.
 */
final class JwtDecoders {
    private static final String AUDIENCES = "spring.security.oauth2.resourceserver.jwt.audiences";

    private JwtDecoders() {}

    /** @param standard the decoder that Spring Boot made of the same settings */
    static ReactiveJwtDecoder of(
            OAuth2ResourceServerProperties.Jwt settings, ReactiveJwtDecoder standard, LongSupplier nanos) {
        String issuer = settings.getIssuerUri();
        String keysUrl = settings.getJwkSetUri();
        NimbusReactiveJwtDecoder decoder;
        if (StringUtils.hasText(keysUrl)) {
            List<JWSAlgorithm> algorithms = settings.getJwsAlgorithms().stream()
                    .map(JWSAlgorithm::parse)
                    .toList();
            decoder = decoder(new ProviderClient().keysAt(keysUrl), algorithms, nanos);
        } else if (StringUtils.hasText(issuer)) {
            decoder = decoder(new ProviderClient().keysOfIssuer(issuer), JWSAlgorithm.Family.SIGNATURE, nanos);
        } else if (settings.getPublicKeyLocation() != null && standard instanceof NimbusReactiveJwtDecoder fixedKey) {
            decoder = fixedKey;
        } else {
            return standard;
        }
        decoder.setJwtValidator(validator(issuer, settings.getAudiences()));
        return decoder;
    }

    private static NimbusReactiveJwtDecoder decoder(
            Mono<JWKSet> provider, Collection<JWSAlgorithm> algorithms, LongSupplier nanos) {
        ProviderKeys keys = new ProviderKeys(provider, nanos);
        return NimbusReactiveJwtDecoder.withJwkSource(
                        jwt -> keys.forToken(jwt.getHeader().getKeyID()).flatMapIterable(found -> found))
                .jwtProcessorCustomizer(processor -> processor.setJWSKeySelector(
                        new JWSVerificationKeySelector<>(Set.copyOf(algorithms), new JWKSecurityContextJWKSet())))
                .build();
    }

    private static OAuth2TokenValidator<Jwt> validator(@Nullable String issuer, List<String> audiences) {
        JwtTypeValidator type = new JwtTypeValidator("JWT", "application/jwt", "at+jwt", "application/at+jwt");
        type.setAllowEmpty(true);
        List<OAuth2TokenValidator<Jwt>> validators = new ArrayList<>(List.of(type, audience(audiences)));
        if (StringUtils.hasText(issuer)) {
            validators.add(new JwtIssuerValidator(issuer));
        }
        return JwtValidators.createDefaultWithValidators(validators);
    }

    private static OAuth2TokenValidator<Jwt> audience(List<String> configured) {
        List<String> accepted = configured.stream().filter(StringUtils::hasText).toList();
        if (accepted.isEmpty()) {
            throw new FailureAnalyzedException(
                    AUDIENCES
                            + " is not set, so tokens that the identity provider made for other services could move robots.",
                    "Set it to the 'aud' claim of the tokens that are meant for Sortie, such as: sortie");
        }
        OAuth2Error wrong = new OAuth2Error(
                OAuth2ErrorCodes.INVALID_TOKEN,
                "Its 'aud' claim must name " + String.join(" or ", accepted)
                        + ". Have the identity provider add that; Keycloak does it with an audience mapper.",
                null);
        return jwt -> {
            List<String> named = jwt.getAudience();
            return named != null && accepted.stream().anyMatch(named::contains)
                    ? OAuth2TokenValidatorResult.success()
                    : OAuth2TokenValidatorResult.failure(wrong);
        };
    }
}
