package dev.sortie.store;

/**
 * An idempotency key in use. It lasts as long as its mission is kept.
 *
 * @param key a hash of what the client sent
 * @param fingerprint a hash of the request that first used it
 */
public record KeyClaim(String key, String fingerprint, String mission) {}
