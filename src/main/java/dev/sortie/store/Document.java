package dev.sortie.store;

import org.jspecify.annotations.Nullable;

/**
 * A small JSON text that a shard's owner reads when it acquires the shard. Pools and resources are stored in these.
 *
 * @param body null in a change that removes it
 */
public record Document(
        int shard, String kind, String id, @Nullable String body) {

    public Document removed() {
        return new Document(shard, kind, id, null);
    }
}
