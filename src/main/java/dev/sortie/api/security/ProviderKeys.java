package dev.sortie.api.security;

import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import reactor.core.publisher.Mono;

/** The identity provider's signing keys, fetched often enough that a withdrawn one is soon refused. */
final class ProviderKeys {
    /** Older keys are fetched again before they are used. */
    static final Duration FRESH = Duration.ofMinutes(1);

    /** Keys up to this age bridge an outage of the provider, so that operators can still stop robots. */
    static final Duration USABLE = Duration.ofMinutes(5);

    /** Between two fetches, so that tokens with unknown keys cannot flood the provider. */
    static final Duration PAUSE = Duration.ofSeconds(5);

    private static final Logger LOG = LoggerFactory.getLogger(ProviderKeys.class);

    private final Mono<JWKSet> provider;
    private final LongSupplier nanos;

    private JWKSet keys = new JWKSet();
    private long fetchedAt;
    private long triedAt;
    private boolean failing;
    private CompletableFuture<Boolean> attempt = CompletableFuture.completedFuture(false);

    /** @param provider fetches the keys for each subscriber, and ends in bounded time */
    ProviderKeys(Mono<JWKSet> provider, LongSupplier nanos) {
        this.provider = provider;
        this.nanos = nanos;
        fetchedAt = nanos.getAsLong() - USABLE.toNanos();
        triedAt = fetchedAt;
    }

    /** The keys to check a token against. Fails if the provider would have to be asked and does not answer. */
    synchronized Mono<List<JWK>> forToken(@Nullable String keyId) {
        if (has(keyId, FRESH)) {
            return Mono.just(keys.getKeys());
        }
        if (attempt.isDone() && !isWithin(triedAt, PAUSE)) {
            triedAt = nanos.getAsLong();
            attempt = provider.single()
                    .doOnNext(this::fetched)
                    .doOnError(this::failed)
                    .hasElement()
                    .onErrorReturn(false)
                    .toFuture();
        }
        // A provider that is known to be away holds up no request that can do without it.
        return failing && has(keyId, USABLE)
                ? Mono.just(keys.getKeys())
                : Mono.fromFuture(attempt, true).map(answered -> afterAttempt(answered, keyId));
    }

    private synchronized List<JWK> afterAttempt(boolean answered, @Nullable String keyId) {
        if (!answered && !has(keyId, USABLE)) {
            throw new IllegalStateException("The identity provider's keys cannot be read");
        }
        return keys.getKeys();
    }

    private synchronized void fetched(JWKSet fresh) {
        keys = fresh;
        fetchedAt = nanos.getAsLong();
        failing = false;
    }

    private synchronized void failed(Throwable cause) {
        if (!failing) {
            LOG.warn(
                    "The identity provider's keys cannot be read: {}",
                    NestedExceptionUtils.getMostSpecificCause(cause).toString());
        }
        failing = true;
        triedAt = nanos.getAsLong();
    }

    private boolean has(@Nullable String keyId, Duration age) {
        return isWithin(fetchedAt, age) && (keyId == null || keys.getKeyByKeyId(keyId) != null);
    }

    private boolean isWithin(long since, Duration age) {
        return nanos.getAsLong() - since < age.toNanos();
    }
}
