package dev.sortie.fleet;

import dev.sortie.claim.Claims;
import dev.sortie.common.Refusal;
import dev.sortie.model.ResourceView;
import dev.sortie.shard.SharedPlaces;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A call about the site's resources. */
public sealed interface ResourceCall<T> extends FleetCall<T> {
    /** On the loop that owns the resources. */
    CompletableFuture<T> runOn(SharedPlaces places);

    @Override
    default CompletableFuture<T> run(LocalFleet fleet) {
        return fleet.onShard(Claims.SHARD, shard -> runOn(shard.places()));
    }

    @Override
    default CompletableFuture<T> route(Routing routing) {
        return routing.toOwner(Claims.SHARD, this);
    }

    @Override
    default boolean repeatable() {
        return true;
    }

    record GetResources() implements ResourceCall<List<ResourceView>> {
        @Override
        public CompletableFuture<List<ResourceView>> runOn(SharedPlaces places) {
            return CompletableFuture.completedFuture(places.resources().list());
        }
    }

    record GetResource(String name) implements ResourceCall<ResourceView> {
        @Override
        public CompletableFuture<ResourceView> runOn(SharedPlaces places) {
            return CompletableFuture.completedFuture(places.resources().view(name));
        }
    }

    /** Fails unless all of them exist. */
    record RequireResources(Set<String> names) implements ResourceCall<Boolean> {
        @Override
        public CompletableFuture<Boolean> runOn(SharedPlaces places) {
            String unknown = places.resources().unknown(names);
            return unknown == null
                    ? CompletableFuture.completedFuture(true)
                    : CompletableFuture.failedFuture(Refusal.invalid(unknown + " PUT /resources/{name} adds one."));
        }
    }

    record PutResource(String name, int capacity) implements ResourceCall<ResourceView.Stored> {
        @Override
        public CompletableFuture<ResourceView.Stored> runOn(SharedPlaces places) {
            return places.change(resources -> resources.put(name, capacity))
                    .thenApply(created ->
                            new ResourceView.Stored(places.resources().view(name), created));
        }

        @Override
        public boolean repeatable() {
            return false;
        }
    }

    record DeleteResource(String name) implements ResourceCall<ResourceView> {
        @Override
        public CompletableFuture<ResourceView> runOn(SharedPlaces places) {
            return places.change(resources -> resources.delete(name));
        }

        @Override
        public boolean repeatable() {
            return false;
        }
    }

    /** Takes an operator's word that a robot has left a resource that it kept. */
    record ReleaseResource(
            String name, @Nullable String robot, @Nullable String mission, String by)
            implements ResourceCall<ResourceView> {
        @Override
        public CompletableFuture<ResourceView> runOn(SharedPlaces places) {
            return places.change(resources -> resources.release(name, robot, mission, by))
                    .thenApply(released -> places.resources().view(name));
        }

        @Override
        public boolean repeatable() {
            return false;
        }
    }
}
