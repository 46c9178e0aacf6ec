package dev.sortie.api.security;

import com.nimbusds.jose.jwk.JWKSet;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import tools.jackson.databind.JsonNode;

/** Asks an identity provider for its signing keys, anew for each subscriber. */
final class ProviderClient {
    /** For a whole fetch, and so the longest that a request waits for the provider. */
    private static final Duration PATIENCE = Duration.ofSeconds(4);

    /** Fetches are rare, and a pooled connection may have been dropped silently in between. */
    private final WebClient http = WebClient.builder()
            .clientConnector(new ReactorClientHttpConnector(HttpClient.newConnection()))
            .build();

    Mono<JWKSet> keysAt(String url) {
        return fetch(url).timeout(PATIENCE);
    }

    Mono<JWKSet> keysOfIssuer(String issuer) {
        return Flux.defer(() -> Flux.fromIterable(metadataUrls(issuer)))
                .concatMap(url -> get(url, JsonNode.class).onErrorComplete(ProviderClient::isNotThere))
                .next()
                .filter(metadata -> metadata.path("issuer").asString("").equals(issuer))
                .switchIfEmpty(Mono.error(() ->
                        new IllegalStateException("No provider at " + issuer + " names exactly that as its issuer")))
                .flatMap(metadata -> fetch(metadata.required("jwks_uri").asString()))
                .timeout(PATIENCE);
    }

    /** Where OpenID Connect puts the metadata, and the two places of RFC 8414. */
    private static List<String> metadataUrls(String issuer) {
        URI base = URI.create(StringUtils.stripEnd(issuer, "/"));
        return List.of(
                base + "/.well-known/openid-configuration",
                base.resolve("/.well-known/openid-configuration") + base.getRawPath(),
                base.resolve("/.well-known/oauth-authorization-server") + base.getRawPath());
    }

    private static boolean isNotThere(Throwable failure) {
        return failure instanceof WebClientResponseException answer
                && answer.getStatusCode().is4xxClientError();
    }

    private Mono<JWKSet> fetch(String url) {
        return get(url, String.class).flatMap(json -> Mono.fromCallable(() -> JWKSet.parse(json)));
    }

    private <T> Mono<T> get(String url, Class<T> type) {
        return Mono.defer(() -> http.get().uri(URI.create(url)).retrieve().bodyToMono(type));
    }
}
