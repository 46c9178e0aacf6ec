package dev.sortie.archive;

import static java.util.Objects.requireNonNull;

import dev.sortie.common.Json;
import dev.sortie.store.Document;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A queued mission between two shards. Its row names the new shard already, but that shard takes it in only when told of
 * the move, and removes this in the same step. The names in here are the stored format.
 *
 * @param id differs from move to move
 */
public record MissionMove(
        String id, String mission, @Nullable String robot, int from, int to, long lastEventId) {
    static final String KIND = "move";

    public static Stream<MissionMove> among(List<Document> documents) {
        return documents.stream()
                .filter(document -> document.kind().equals(KIND))
                .map(document -> Json.read(requireNonNull(document.body()), MissionMove.class));
    }

    public Document toDocument() {
        return new Document(from, KIND, id, Json.write(this));
    }
}
