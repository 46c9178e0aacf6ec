package dev.sortie.shard;

import static java.util.Objects.requireNonNull;

import dev.sortie.common.Json;
import dev.sortie.common.Refusal;
import dev.sortie.dispatch.Candidate;
import dev.sortie.dispatch.PoolDispatcher;
import dev.sortie.mission.Mission;
import dev.sortie.mission.MissionStage;
import dev.sortie.model.Hold;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.Wait;
import dev.sortie.store.Change;
import dev.sortie.store.Document;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The missions that wait for any robot, in the one shard that has them. It is to pools what a {@link RobotQueue} is to
 * a robot.
 */
public final class PoolQueue implements PoolDispatcher.Host {
    private static final String KIND = "pool";

    private final Shard shard;
    private final ShardCalls calls;
    private final PoolDispatcher dispatcher;

    /** The missions from before an outage, which may be stale or, after a restore, done. */
    private final Set<Mission> held = new LinkedHashSet<>();

    private volatile @Nullable Hold outage;

    PoolQueue(Shard shard, ShardCalls calls) {
        this.shard = shard;
        this.calls = calls;
        dispatcher = new PoolDispatcher(shard.context().loop(), this);
    }

    public int waiting() {
        return dispatcher.waiting() + held.size();
    }

    public void report(Candidate robot) {
        dispatcher.report(robot);
    }

    @Override
    public CompletableFuture<List<Candidate>> survey(int number, Set<String> telemetryKeys) {
        return calls.survey(number, telemetryKeys);
    }

    @Override
    public CompletableFuture<List<Candidate>> assign(Mission mission, String robot, BooleanSupplier stillWanted) {
        if (!shard.context().journal().isHealthy()) {
            return CompletableFuture.failedFuture(Refusal.storeDown());
        }
        return calls.loadFor(robot, mission.recipe(), mission.tree().program())
                .thenCompose(tree -> shard.ask(() -> {
                    shard.writer().requireHealthy();
                    if (!stillWanted.getAsBoolean() || mission.stage() != MissionStage.QUEUED) {
                        return CompletableFuture.completedFuture(List.of());
                    }
                    MissionSummary summary = mission.summary();
                    shard.context().observer().assigned();
                    return shard.moves()
                            .send(
                                    mission,
                                    summary.placed(robot, summary.pool(), summary.priority()),
                                    tree,
                                    "assign",
                                    Hold.SERVICE)
                            .arrived();
                }));
    }

    /** Call it before the missions are recovered. {@code latestOutage} is null if none calls for a hold. */
    void restore(List<Document> documents, @Nullable Hold latestOutage) {
        documents.stream()
                .filter(document -> document.kind().equals(KIND))
                .forEach(document -> outage = Json.read(requireNonNull(document.body()), Hold.class));
        if (latestOutage != null) {
            setOutage(latestOutage);
        }
    }

    /** The hold after an outage, while it keeps a mission back. */
    Stream<Hold> holds() {
        return held.isEmpty() ? Stream.empty() : Stream.ofNullable(outage);
    }

    void add(Mission mission) {
        Hold hold = outage;
        if (hold != null && mission.summary().createdAt().isBefore(hold.at())) {
            held.add(mission);
            mission.commands()
                    .explainWait(Wait.HOLD, hold.reason() + " Cancel it if it is stale, then POST /fleet/resume.");
        } else {
            dispatcher.add(mission);
        }
    }

    void remove(Mission mission) {
        held.remove(mission);
        dispatcher.remove(mission);
    }

    void resume() {
        if (outage != null) {
            setOutage(null);
            held.forEach(dispatcher::add);
            held.clear();
        }
    }

    void close() {
        dispatcher.close();
    }

    private void setOutage(@Nullable Hold hold) {
        outage = hold;
        shard.writer().commitLatest(() -> {
            Hold latest = outage;
            return List.of(new Change.PutDocument(
                    new Document(PoolDispatcher.SHARD, KIND, "outage", latest == null ? null : Json.write(latest))));
        });
    }
}
