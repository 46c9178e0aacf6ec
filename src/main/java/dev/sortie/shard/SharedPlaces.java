package dev.sortie.shard;

import dev.sortie.archive.ShardLoader;
import dev.sortie.claim.ClaimKeeper;
import dev.sortie.claim.Claims;
import dev.sortie.mission.LoopContext;
import dev.sortie.rendezvous.RendezvousPoints;
import dev.sortie.resource.Resources;
import dev.sortie.store.Change;
import dev.sortie.store.Document;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The resources and the rendezvous, in the one shard that has them. Belongs to its loop. */
public final class SharedPlaces implements ClaimKeeper.Store {
    private final ShardWriter writer;
    private final ShardLoader loader;
    private final Claims claims;
    private final Resources resources;
    private final RendezvousPoints rendezvous;
    private final ClaimKeeper keeper;

    SharedPlaces(LoopContext context, ShardWriter writer, ShardLoader loader) {
        this.writer = writer;
        this.loader = loader;
        claims = new Claims(context::wallMillis);
        resources = new Resources(claims, context::wallMillis);
        rendezvous = new RendezvousPoints(claims);
        keeper = new ClaimKeeper(context.loop(), claims, this);
    }

    public Resources resources() {
        return resources;
    }

    public RendezvousPoints rendezvous() {
        return rendezvous;
    }

    public ClaimKeeper keeper() {
        return keeper;
    }

    /** Makes an operator's change, and gives its result once it is on disk. */
    public <T> CompletableFuture<T> change(Function<Resources, T> change) {
        writer.requireHealthy();
        T result = change.apply(resources);
        return keeper.whenStored().thenApply(unused -> result);
    }

    @Override
    public CompletableFuture<List<Document>> read(String kind) {
        return loader.documents(kind);
    }

    @Override
    public CompletableFuture<?> commit(List<Change> changes, Runnable then) {
        return writer.commit(changes, then);
    }

    void restore(List<Document> documents) {
        resources.restore(documents);
        claims.restore(documents);
        keeper.wake();
    }
}
