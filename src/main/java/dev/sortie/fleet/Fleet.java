package dev.sortie.fleet;

import dev.sortie.common.Refusal;
import dev.sortie.script.ScriptException;
import dev.sortie.tree.InvalidTreeException;
import java.util.concurrent.CompletableFuture;

/**
 * Carries out calls, in this process or on whichever replica owns what they concern. No call blocks, and no result
 * completes on a tick loop. A result fails with {@link Refusal}, {@link InvalidTreeException} or {@link ScriptException}
 * for what the caller should know. One that succeeds is on disk.
 */
public interface Fleet {
    <T> CompletableFuture<T> call(FleetCall<T> call);
}
