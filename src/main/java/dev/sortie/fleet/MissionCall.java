package dev.sortie.fleet;

import dev.sortie.mission.checkpoint.MissionSnapshot;
import dev.sortie.mission.events.EventBuffer;
import dev.sortie.mission.events.MissionWatch;
import dev.sortie.model.Command;
import dev.sortie.model.EventBatch;
import dev.sortie.model.MissionState;
import dev.sortie.model.MissionView;
import dev.sortie.model.TreeView;
import dev.sortie.shard.Shard;
import dev.sortie.store.Ids;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A call about one mission. */
public sealed interface MissionCall<T> extends FleetCall<T> {
    String id();

    @Override
    default CompletableFuture<T> route(Routing routing) {
        return routing.toOwner(Ids.shardOfMission(id()), this);
    }

    record GetMission(String id) implements MissionCall<MissionView> {
        @Override
        public CompletableFuture<MissionView> run(LocalFleet fleet) {
            return fleet.readMission(id, MissionSnapshot::view, archive -> archive.view(id));
        }

        @Override
        public boolean repeatable() {
            return true;
        }
    }

    record GetTree(String id) implements MissionCall<TreeView> {
        @Override
        public CompletableFuture<TreeView> run(LocalFleet fleet) {
            return fleet.readMission(id, snapshot -> TreeView.of(snapshot.tree()), archive -> archive.tree(id));
        }

        @Override
        public boolean repeatable() {
            return true;
        }
    }

    /** The events after {@code seen}, or a snapshot. Waits some seconds for them if there are none. */
    record GetEvents(String id, @Nullable Long seen) implements MissionCall<EventBatch> {
        @Override
        public CompletableFuture<EventBatch> run(LocalFleet fleet) {
            Shard shard = fleet.shardOfMission(id);
            return fleet.offLoop(shard.askAbout(id, mission -> {
                        MissionWatch watch = mission != null ? mission.watch() : shard.endedWatch(id);
                        return watch == null
                                ? CompletableFuture.<EventBuffer.@Nullable Batch>completedFuture(null)
                                : watch.after(seen);
                    }))
                    .thenCompose(batch -> batch != null
                            ? CompletableFuture.completedFuture(batch.written())
                            : fleet.readArchive(archive -> archive.events(id, seen)));
        }

        @Override
        public boolean repeatable() {
            return true;
        }
    }

    /** Gives a mission a command. */
    record Give(String id, Command command, String by) implements MissionCall<MissionView> {
        @Override
        public CompletableFuture<MissionView> run(LocalFleet fleet) {
            return fleet.changeMission(
                    id,
                    mission -> mission.command(command, by),
                    command == Command.CANCEL ? MissionState.CANCELED : null);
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
            return CompletableFuture.supplyAsync(
                            () -> BlackboardWrites.values(entries),
                            fleet.pools().renderer())
                    .thenCompose(values -> fleet.changeMission(id, mission -> mission.write(values, by), null));
        }

        @Override
        public boolean repeatable() {
            return false;
        }
    }

    /** Answers a question that the mission has put to an operator. */
    record Reply(String id, @Nullable String question, String answer, String by) implements MissionCall<MissionView> {
        @Override
        public CompletableFuture<MissionView> run(LocalFleet fleet) {
            return fleet.changeMission(id, mission -> mission.answer(question, answer, by), null);
        }

        @Override
        public boolean repeatable() {
            return false;
        }
    }
}
