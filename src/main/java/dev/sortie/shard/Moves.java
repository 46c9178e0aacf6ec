package dev.sortie.shard;

import dev.sortie.archive.MissionMove;
import dev.sortie.archive.StoredShard;
import dev.sortie.common.Refusal;
import dev.sortie.dispatch.Candidate;
import dev.sortie.dispatch.PoolDispatcher;
import dev.sortie.executor.Loop;
import dev.sortie.mission.Mission;
import dev.sortie.mission.TreeChange;
import dev.sortie.mission.checkpoint.MissionSnapshot;
import dev.sortie.model.MissionSummary;
import dev.sortie.store.Change;
import dev.sortie.store.Document;
import dev.sortie.store.Ids;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Passes queued missions to other shards, and takes them in. The old shard commits a {@link MissionMove} with the
 * mission's last checkpoint, and then tells the new one until that confirms. Since it tells nobody before its commit is
 * confirmed, a repeat of that commit can never overwrite what the new shard has done.
 */
public final class Moves {
    private static final long RETRY_MILLIS = 250;

    /** {@code stored} fails at the first delay of the store. {@code arrived} waits for as long as it takes. */
    public record Departure(CompletableFuture<MissionSnapshot> stored, CompletableFuture<List<Candidate>> arrived) {}

    private final Shard shard;
    private final ShardServices services;
    private final Map<String, CompletableFuture<?>> receiving = new HashMap<>();
    private final Set<MissionMove> unconfirmed = new HashSet<>();
    private long count;

    Moves(Shard shard, ShardServices services) {
        this.shard = shard;
        this.services = services;
    }

    /** Gives a queued mission to a robot or, without one, to its pool. {@code tree} is null if it keeps its own. */
    public Departure send(
            Mission mission, MissionSummary moved, ShardCalls.@Nullable LoadedTree tree, String verb, String by) {
        TreeChange change = tree == null ? null : new TreeChange(mission.snapshot(), tree.match());
        String robot = moved.robot();
        int from = shard.lease().shard();
        int to = robot == null ? PoolDispatcher.SHARD : Ids.shardOf(robot);
        services.whereabouts().moveBegan(mission.id());
        shard.missions().takeOut(mission);
        Mission leaving = mission;
        if (tree != null && change != null) {
            leaving = shard.missions()
                    .successor(
                            mission,
                            null,
                            services.admission().account(tree.checked(), moved),
                            moved,
                            change,
                            tree,
                            verb,
                            by);
        } else {
            mission.commands().amend(moved, verb, by);
        }
        MissionMove move = new MissionMove(
                mission.id() + " " + from + " " + shard.lease().epoch() + " " + count++,
                mission.id(),
                robot,
                from,
                to,
                leaving.lastEventId());
        unconfirmed.add(move);
        CompletableFuture<List<Candidate>> arrived = new CompletableFuture<>();
        MissionSnapshot view = leaving.snapshot();
        CompletableFuture<?> stored = leaving.leaveWith(
                List.of(new Change.MoveMission(move.mission(), to, robot), new Change.PutDocument(move.toDocument())),
                () -> announce(move, arrived));
        return new Departure(stored.thenApply(unused -> view), arrived);
    }

    /** Takes a mission in, unless that has been done. Completes once it is on disk that it has. */
    public CompletableFuture<?> receive(MissionMove move) {
        CompletableFuture<?> underWay = receiving.get(move.id());
        if (underWay != null) {
            return underWay;
        }
        CompletableFuture<@Nullable Void> received = new CompletableFuture<>();
        receiving.put(move.id(), received);
        var unused = services.loader()
                .arrival(move)
                .whenComplete(
                        (stored, failure) -> shard.context().loop().execute(() -> takeIn(move, stored, received)));
        return received;
    }

    void restore(List<Document> documents) {
        MissionMove.among(documents).forEach(move -> {
            services.whereabouts().moveBegan(move.mission());
            unconfirmed.add(move);
            announce(move, new CompletableFuture<>());
        });
    }

    void close() {
        unconfirmed.forEach(move -> services.whereabouts().moveEnded(move.mission()));
        unconfirmed.clear();
        List.copyOf(receiving.values()).forEach(received -> received.completeExceptionally(Refusal.notOwner()));
    }

    private void takeIn(
            MissionMove move, StoredShard.@Nullable Missions stored, CompletableFuture<@Nullable Void> received) {
        // A robot that is being changed may no longer be the kind that the tree was loaded for.
        if (stored == null || shard.writer().isClosed() || shard.robots().isChanging(move.robot())) {
            receiving.remove(move.id());
            received.completeExceptionally(Refusal.notOwner());
            return;
        }
        // First, so that nothing that the mission does here is on disk before this.
        shard.writer().commit(List.of(new Change.PutDocument(move.toDocument().removed())), () -> {
            receiving.remove(move.id());
            received.complete(null);
        });
        shard.recovery().takeIn(stored, move.lastEventId());
    }

    private void announce(MissionMove move, CompletableFuture<List<Candidate>> arrived) {
        Loop loop = shard.context().loop();
        if (unconfirmed.contains(move)) {
            var unused = services.calls()
                    .announce(move)
                    .whenComplete((robot, failure) -> loop.execute(() -> {
                        if (robot == null) {
                            loop.after(RETRY_MILLIS, () -> announce(move, arrived));
                        } else if (unconfirmed.remove(move)) {
                            services.whereabouts().moveEnded(move.mission());
                            arrived.complete(robot);
                        }
                    }));
        }
    }
}
