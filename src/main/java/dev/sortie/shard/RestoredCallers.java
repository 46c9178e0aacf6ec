package dev.sortie.shard;

import dev.sortie.archive.StoredShard;
import dev.sortie.mission.Mission;
import dev.sortie.model.MissionSummary;
import dev.sortie.store.Change;
import dev.sortie.store.Document;
import java.util.List;
import java.util.stream.Stream;

/**
 * Pauses the missions without a robot that could repeat calls after a restore. A parked one cannot be paused, so a
 * document stands for it until a process can run it.
 */
final class RestoredCallers {
    private static final String KIND = "restored-mission";

    private RestoredCallers() {}

    /** Call it once the missions are recovered, and before the restore is marked as handled. */
    static void pause(Shard shard, StoredShard stored, Stream<MissionSummary> parked) {
        for (Document document : stored.documents()) {
            if (document.kind().equals(KIND) && !shard.recovery().isParked(document.id())) {
                Mission mission = shard.missions().find(document.id());
                if (mission != null) {
                    mission.commands().pauseIfItCalls();
                }
                put(shard, document.removed());
            }
        }
        if (stored.state().restored()) {
            shard.missions().pauseCallers();
            parked.filter(mission -> mission.robot() == null && mission.pool() == null)
                    .forEach(mission -> put(shard, new Document(shard.lease().shard(), KIND, mission.id(), "{}")));
        }
    }

    private static void put(Shard shard, Document document) {
        shard.writer().commit(List.of(new Change.PutDocument(document)));
    }
}
