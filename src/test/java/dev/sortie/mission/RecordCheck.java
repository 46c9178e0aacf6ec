package dev.sortie.mission;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.common.Json;
import dev.sortie.history.History;
import dev.sortie.history.Log;
import dev.sortie.history.RecordPoint;
import dev.sortie.history.ReplayReport;
import dev.sortie.mission.checkpoint.Checkpoint;
import dev.sortie.model.TreeView;
import dev.sortie.store.RecordStore;
import dev.sortie.testing.Logs;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Whatever befell a mission, its record repeats it, and its log leads to the statuses and counts that were stored. */
final class RecordCheck {
    private RecordCheck() {}

    static void of(World world, String id) {
        world.keepRecordsWithin(Long.MAX_VALUE);

        History history = world.history();
        ReplayReport report = history.replay(id, world.sources(id), RecordPoint.START);
        assertThat(report.matches()).as("%s", report).isTrue();

        RecordStore records = world.store.records;
        Checkpoint last = Checkpoint.read(world.store.missions.get(id).checkpoint());
        int parts = last.historyParts();
        Stream.of(records.fromPart(id, 0), records.fromPart(id, parts / 2), records.beforePart(id, parts))
                // A point after the last checkpoint is outside the record.
                .filter(segment ->
                        segment != null && segment.at() < last.progress().savedAt())
                .distinct()
                .forEach(segment -> {
                    ReplayReport later = history.replay(id, null, new RecordPoint(0, segment.at() + 1));
                    assertThat(later.matches())
                            .as("from %s: %s", segment, later)
                            .isTrue();
                });

        boolean retry = world.archive().summary(id).retryOf() != null;
        Map<Integer, String> statuses = new HashMap<>();
        Set<Integer> succeeded = new HashSet<>();
        Log log = history.log(id, Logs.ALL_LINES);
        for (byte[] piece; (piece = log.next()) != null; ) {
            new String(piece, UTF_8)
                    .lines()
                    .filter(line -> line.startsWith("{\"type\":\"node\""))
                    .forEach(line -> {
                        JsonNode move = Json.read(line, JsonNode.class);
                        int node = move.get("nodeId").asInt();
                        String status = move.get("status").asString();
                        assertThat(move.get("previous").asString())
                                .as(line)
                                .isEqualTo(statuses.getOrDefault(node, "IDLE"));
                        statuses.put(node, status.equals("SKIPPED") ? "IDLE" : status);
                        if (status.equals("SUCCESS")) {
                            succeeded.add(node);
                        }
                    });
        }
        for (TreeView.NodeView node : world.archive().tree(id).nodes()) {
            assertThat(statuses.getOrDefault(node.id(), "IDLE")).as(node.path()).isEqualTo(node.status());
            // A retry shows the steps that were done before it as succeeded, without counting them.
            boolean inherited = retry && succeeded.contains(node.id());
            assertThat(succeeded.contains(node.id()))
                    .as("%s has succeeded", node.path())
                    .isEqualTo(node.counters().successes() > 0 || inherited);
        }
    }
}
