package dev.sortie.common;

import java.util.concurrent.CompletionException;

/** Helps with the failures of futures. */
public final class Futures {
    private Futures() {}

    /** What a future failed with, without the {@link CompletionException} that a later stage wraps it in. */
    public static Throwable cause(Throwable thrown) {
        return thrown instanceof CompletionException && thrown.getCause() != null ? thrown.getCause() : thrown;
    }
}
