package dev.sortie.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.store.MissionStore.Group;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** Short ways to open a store and to write changes. */
final class Rows {
    static final long NOW = 1_800_000_000_000L;

    /** The id of the first fleet event that is committed at {@link #NOW}. */
    static final long FIRST_EVENT = NOW * 1000 + 1;

    private Rows() {}

    static MissionRow live(String id, String robot, String state) {
        return new MissionRow(id, 0, robot, state, null, "hash", id + " " + state, "checkpoint");
    }

    static MissionRow ended(String id, String recipe, long at) {
        return new MissionRow(id, 0, null, "SUCCEEDED", at, recipe, id + " SUCCEEDED", "last");
    }

    static Change submit(MissionRow row) {
        return new Change.CreateMission(row, "body of " + row.recipe(), null);
    }

    static Change submit(MissionRow row, String key) {
        return new Change.CreateMission(
                row, "body of " + row.recipe(), new KeyClaim(key, "print of " + row.id(), row.id()));
    }

    static Change part(String mission, int number, String text) {
        return new Change.AppendHistory(mission, number, text.getBytes(UTF_8));
    }

    static List<String> parts(MissionStore store, String mission, int from, int limit) {
        return store.records().blocks(mission, from, limit).stream()
                .map(block -> new String(block.bytes(), UTF_8))
                .toList();
    }

    static Change event(String data) {
        return new Change.Announce("mission", null, data);
    }

    static Group group(Lease lease, Change... changes) {
        return new Group(lease, List.of(changes));
    }

    static Database postgres(String url, boolean shared) {
        return PostgresDatabase.open(new PostgresSettings(url, null, null), shared);
    }

    /** With a key of its own, so no later store can read the secrets that this one writes. */
    static MissionStore missionStore(Database database) {
        return new SqlMissionStore(database, randomEncryption());
    }

    static Encryption randomEncryption() {
        return Encryption.of(new EncryptionSettings(UUID.randomUUID().toString(), ""), Path.of("unused"));
    }
}
