package dev.sortie.claim;

import java.util.concurrent.CompletableFuture;

/** The way from a mission to the owner of the claims, which may be another replica. Results come on any thread. */
public interface ClaimCalls {
    /** Waits some seconds for the claim to be decided. */
    CompletableFuture<ClaimAnswer> awaitAnswer(String claim);

    /** Says that new notices are in the store. The owner also finds them by itself, only later. */
    void noticesStored();
}
