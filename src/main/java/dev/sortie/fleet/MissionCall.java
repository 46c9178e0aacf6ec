package dev.sortie.fleet;

import dev.sortie.engine.BlackboardPatch;
import dev.sortie.engine.TreeState;
import dev.sortie.mission.Mission;
import dev.sortie.mission.checkpoint.MissionSnapshot;
import dev.sortie.mission.events.MissionWatch;
import dev.sortie.model.Blackboards;
import dev.sortie.model.Command;
import dev.sortie.model.EventBatch;
import dev.sortie.model.ExpandedXml;
import dev.sortie.model.MissionState;
import dev.sortie.model.MissionView;
import dev.sortie.model.TreeView;
import dev.sortie.shard.Shard;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A call about one mission. */
public sealed interface MissionCall<T> extends FleetCall<T>
        permits MissionCall.GetMission,
                MissionCall.GetTree,
                MissionCall.GetTreeXml,
                MissionCall.GetBlackboards,
                MissionCall.GetEvents,
                MissionCall.Give,
                MissionCall.Write,
                MissionCall.Merge,
                MissionCall.Reply,
                ReplaceTree,
                MoveMission {
    String id();

    @Override
    default CompletableFuture<T> route(Routing routing) {
        return routing.toMission(this);
    }

    /** Whether it must reach the mission even while the store hangs. */
    default boolean stopsRobot() {
        return false;
    }

    record GetMission(String id) implements MissionCall<MissionView>, FleetCall.Query {
        @Override
        public CompletableFuture<MissionView> run(LocalFleet fleet) {
            return fleet.readMission(id, MissionSnapshot::view, archive -> archive.view(id));
        }
    }

    record GetTree(String id) implements MissionCall<TreeView>, FleetCall.Query {
        @Override
        public CompletableFuture<TreeView> run(LocalFleet fleet) {
            return fleet.readMission(id, MissionSnapshot::treeView, archive -> archive.tree(id));
        }
    }

    record GetTreeXml(String id) implements MissionCall<String>, FleetCall.Query {
        @Override
        public CompletableFuture<String> run(LocalFleet fleet) {
            return showTree(fleet, id, tree -> ExpandedXml.of(tree.program()));
        }
    }

    record GetBlackboards(String id) implements MissionCall<Blackboards>, FleetCall.Query {
        @Override
        public CompletableFuture<Blackboards> run(LocalFleet fleet) {
            return showTree(fleet, id, Blackboards::of);
        }
    }

    private static <T> CompletableFuture<T> showTree(LocalFleet fleet, String id, Function<TreeState, T> view) {
        return fleet.readMission(id, snapshot -> view.apply(snapshot.tree()), archive -> archive.showTree(id, view));
    }

    /** The events after {@code seen}, or a snapshot. Waits some seconds for them if there are none. */
    record GetEvents(String id, @Nullable Long seen) implements MissionCall<EventBatch>, FleetCall.Query {
        @Override
        public CompletableFuture<EventBatch> run(LocalFleet fleet) {
            Shard shard = fleet.shardOfMission(id);
            // The loop gives a step that is run off it, since writing the events' JSON or reading the store takes time.
            return fleet.offLoop(shard.askAbout(id, mission -> next(fleet, shard, mission)))
                    .thenCompose(Supplier::get);
        }

        private CompletableFuture<Supplier<CompletableFuture<EventBatch>>> next(
                LocalFleet fleet, Shard shard, @Nullable Mission mission) {
            Supplier<CompletableFuture<EventBatch>> stored =
                    () -> fleet.readArchive(archive -> archive.events(id, seen));
            MissionWatch watch =
                    mission != null ? mission.watch() : shard.missions().endedWatch(id);
            if (watch != null) {
                return watch.after(seen)
                        .thenApply(batch ->
                                batch == null ? stored : () -> CompletableFuture.completedFuture(batch.written()));
            }
            if (!shard.recovery().isParked(id)) {
                return CompletableFuture.completedFuture(stored);
            }
            // A parked mission has only its snapshot. A client that has that asks again in a second.
            long snapshotId = MissionWatch.firstEventId(shard.lease());
            if (seen == null || seen != snapshotId) {
                return CompletableFuture.completedFuture(
                        () -> fleet.readArchive(archive -> archive.parkedEvents(id, snapshotId)));
            }
            return LocalFleet.delay(shard, 1000)
                    .thenApply(unused -> () -> CompletableFuture.completedFuture(new EventBatch(List.of(), false)));
        }
    }

    /** Gives a mission a command. */
    record Give(String id, Command command, String by) implements MissionCall<MissionView> {
        @Override
        public CompletableFuture<MissionView> run(LocalFleet fleet) {
            return fleet.changeMission(
                    id,
                    mission -> mission.commands().command(command, by),
                    command.cancels() ? MissionState.CANCELED : null);
        }

        @Override
        public boolean stopsRobot() {
            return command != Command.RESUME;
        }

        /** A cancel or a pause must get through, and changes nothing in a mission that has had it. */
        @Override
        public boolean repeatable() {
            return command != Command.RESUME;
        }
    }

    /** Writes entries of the blackboard. */
    record Write(String id, Map<String, @Nullable Object> entries, String by) implements MissionCall<MissionView> {
        @Override
        public CompletableFuture<MissionView> run(LocalFleet fleet) {
            return BlackboardWrites.write(fleet, id, entries, BlackboardPatch.Kind.REPLACE, by);
        }
    }

    /** Patches the blackboard as RFC 7396 says. */
    record Merge(String id, Map<String, @Nullable Object> patch, String by) implements MissionCall<MissionView> {
        @Override
        public CompletableFuture<MissionView> run(LocalFleet fleet) {
            return BlackboardWrites.write(fleet, id, patch, BlackboardPatch.Kind.MERGE, by);
        }
    }

    /** Answers a question that the mission has put to an operator. */
    record Reply(String id, @Nullable String question, String answer, String by) implements MissionCall<MissionView> {
        @Override
        public CompletableFuture<MissionView> run(LocalFleet fleet) {
            return fleet.changeMission(id, mission -> mission.commands().answer(question, answer, by), null);
        }
    }
}
