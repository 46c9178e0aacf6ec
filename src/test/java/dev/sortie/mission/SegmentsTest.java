package dev.sortie.mission;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.common.Json;
import dev.sortie.history.Log;
import dev.sortie.history.RecordPoint;
import dev.sortie.history.RecordView;
import dev.sortie.history.ReplayReport;
import dev.sortie.mission.checkpoint.SegmentSize;
import dev.sortie.model.MissionState;
import dev.sortie.model.Submission;
import dev.sortie.store.RecordStore;
import dev.sortie.testing.Client;
import dev.sortie.testing.Logs;
import dev.sortie.tree.Sources;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Records of many segments, on a simulated clock. */
class SegmentsTest {
    private static final SegmentSize TEN_SECONDS = new SegmentSize(80_000, 50_000);

    private World world;

    @Test
    void theBlocksOfAPatrolAt50HzTakeUnder4MebibytesAnHour() {
        NoisyPatrol patrol = new NoisyPatrol(true);
        world = patrol.world;
        String id = patrol.submit();
        patrol.run(Duration.ofMinutes(10));
        world.keepRecordsWithin(Long.MAX_VALUE);

        RecordStore.Segment last = world.store.records.beforePart(id, Integer.MAX_VALUE);
        long bytes = world.store.records.extents(id, 0, 1000).stream()
                .filter(extent -> extent.last() < last.part())
                .mapToLong(RecordStore.Extent::length)
                .sum();
        long millis = last.at() - world.summary(id).createdAt().toEpochMilli();
        assertThat(bytes * 3_600_000 / millis).isLessThan(4L << 20);
        assertThat(world.history().replay(id, null, RecordPoint.START).matches())
                .isTrue();
    }

    @Test
    void aLogFromAnyTimeIsTheEndOfTheWholeLogAndCompactingChangesNoLine() {
        String id = failedPatrol();
        List<JsonNode> whole = log(id, RecordPoint.START);
        world.keepRecordsWithin(Long.MAX_VALUE);
        assertThat(log(id, RecordPoint.START)).isEqualTo(whole);

        for (int line = 100; line < whole.size(); line += 437) {
            long at = Instant.parse(whole.get(line).get("at").asString()).toEpochMilli();
            List<JsonNode> wanted = whole.stream()
                    .filter(each -> Instant.parse(each.get("at").asString()).toEpochMilli() >= at)
                    .toList();
            List<JsonNode> found = log(id, new RecordPoint(0, at));
            assertThat(found).endsWith(wanted.toArray(JsonNode[]::new)).hasSizeLessThan(wanted.size() + 12);
            assertThat(world.history()
                            .replay(id, world.sources(id), new RecordPoint(0, at))
                            .matches())
                    .isTrue();
        }
    }

    @Test
    void pastItsCapARecordKeepsItsEndAndSaysWhatItLost() {
        String id = failedPatrol();
        world.keepRecordsWithin(30_000);

        RecordView kept = world.history().kept(id);
        assertThat(kept.complete()).isFalse();
        assertThat(kept.bytes()).isBetween(15_000L, 30_000L);
        List<JsonNode> lines = log(id, RecordPoint.START);
        assertThat(lines.get(1).get("type").asString()).isEqualTo("lost");
        assertThat(lines.get(1).get("tick").asLong()).isEqualTo(kept.fromTick() - 1);
        assertThat(lines.get(lines.size() - 1).get("state").asString()).isEqualTo("FAILED");
        assertThat(log(id, new RecordPoint(kept.fromTick(), 0)).toString()).doesNotContain("lost");

        ReplayReport report = world.history().replay(id, world.sources(id), RecordPoint.START);
        assertThat(report.matches()).isTrue();
        assertThat(report.fromTick()).isEqualTo(kept.fromTick());
        assertThat(report.lost()).contains("before tick " + kept.fromTick());
        Sources stricter = Sources.of(Client.tree(NoisyPatrol.TREE.replace("&gt; 15", "&gt; 95")));
        assertThat(world.history()
                        .replay(id, stricter, RecordPoint.START)
                        .difference()
                        .tick())
                .isEqualTo(kept.fromTick());
    }

    @Test
    void aReplayFromAfterTheEndIsNoMatch() {
        String id = failedPatrol();
        RecordView kept = world.history().kept(id);
        Sources stricter = Sources.of(Client.tree(NoisyPatrol.TREE.replace("&gt; 15", "&gt; 95")));

        for (RecordPoint late : List.of(
                new RecordPoint(kept.toTick() + 1, 0),
                new RecordPoint(0, kept.to().toEpochMilli() + 1))) {
            ReplayReport report = world.history().replay(id, stricter, late);
            assertThat(report.matches()).isNull();
            assertThat(report.incomplete()).contains("ends at tick " + kept.toTick());
        }
        assertThat(world.history()
                        .replay(id, null, new RecordPoint(kept.toTick(), 0))
                        .matches())
                .isTrue();
    }

    @Test
    void aLogThatIsBeingReadOutlastsCompactionAndRemoval() {
        NoisyPatrol patrol = new NoisyPatrol(true, new SegmentSize(400_000, 50_000));
        world = patrol.world;
        String id = patrol.submit();
        patrol.run(Duration.ofMinutes(3));
        patrol.fail();
        List<JsonNode> whole = log(id, RecordPoint.START);
        Runnable restore = world.store.records.backUp();

        assertThat(logAround(id, () -> world.keepRecordsWithin(Long.MAX_VALUE))).isEqualTo(whole);
        restore.run();
        List<JsonNode> overtaken = logAround(id, () -> world.keepRecordsWithin(1));
        assertThat(overtaken)
                .filteredOn(line -> line.get("type").asString().equals("lost"))
                .hasSize(1);
        assertThat(overtaken)
                .endsWith(whole.subList(whole.size() - 50, whole.size()).toArray(JsonNode[]::new));
    }

    @Test
    void aRetryWorksAfterTheStartIsLost() {
        world = World.started();
        String id = failAfterALongCleanup();
        RecordStore.Segment second = world.store.records.fromPart(id, 0);
        assertThat(world.store.records.removeOldest(id)).isTrue();
        assertThat(world.history().kept(id).fromTick()).isEqualTo(second.tick() + 1);

        Submission retry = world.retryOf(id, false, Map.of());
        int before = world.robot().runs.size();
        world.submit(retry);
        assertThat(List.copyOf(world.robot().runs.values()).get(before).start.inputs())
                .containsEntry("n", "last");
        assertThat(world.retryOf(id, true, Map.of()).blackboard()).isEqualTo(Map.of("order", "A-1"));
    }

    @Test
    void aRetryIsRefusedIfTheFailureItselfIsLost() {
        world = World.started();
        String id = failAfterALongCleanup();
        world.keepRecordsWithin(1);

        assertThatThrownBy(() -> world.retryOf(id, false, Map.of())).hasMessageContaining("was removed");
        assertThat(world.retryOf(id, true, Map.of()).blackboard()).containsKey("order");
    }

    @Test
    void aRecordThatBrokeOffWhileTheStoreWasAwayGoesOn() {
        world = World.started();
        world.robot().set("scan", "");
        String id = world.submit(
                "<ReactiveSequence><ScriptCondition code='robot.scan != &quot;stop&quot;'/><Drive/></ReactiveSequence>");
        world.store.down = true;
        String large = "x".repeat(500_000);
        for (int i = 0; i < 80; i++) {
            world.robot().set("scan", large + i);
            world.run(20);
        }
        world.store.down = false;
        world.run(1000);
        world.robot().set("scan", "stop");
        world.run(1000);

        assertThat(world.state(id)).isEqualTo(MissionState.FAILED);
        ReplayReport report = world.history().replay(id, null, RecordPoint.START);
        assertThat(report.matches()).isTrue();
        assertThat(report.lost()).endsWith("because the store was away or behind for too long.");
        assertThat(world.retryOf(id, false, Map.of()).origin()).isNotNull();
    }

    /** The failure lies many segments after the start, and many before the end. */
    private String failAfterALongCleanup() {
        ModelRobot robot = world.robot();
        robot.actionMillis = () -> 50;
        robot.succeeds = () -> robot.runs.size() != 21;
        String id = world.submit(
                "<Sequence><Repeat num_cycles='20'><Drive n='first'/></Repeat>"
                        + "<Finally><Drive n='last'/><Repeat num_cycles='20'><Dock/></Repeat></Finally></Sequence>",
                Map.of("order", "A-1"));
        world.run(5000);
        assertThat(world.state(id)).isEqualTo(MissionState.FAILED);
        return id;
    }

    private String failedPatrol() {
        NoisyPatrol patrol = new NoisyPatrol(true, TEN_SECONDS);
        world = patrol.world;
        String id = patrol.submit();
        patrol.run(Duration.ofSeconds(35));
        world.restart(500);
        patrol.run(Duration.ofSeconds(35));
        patrol.fail();
        return id;
    }

    private List<JsonNode> log(String id, RecordPoint from) {
        return rest(world.history().log(id, new Log.Selection(Log.Format.JSON_LINES, from, Log.TYPES)), new byte[0]);
    }

    private List<JsonNode> logAround(String id, Runnable afterTheFirstPiece) {
        Log log = world.history().log(id, Logs.ALL_LINES);
        byte[] first = log.next();
        afterTheFirstPiece.run();
        return rest(log, first);
    }

    private static List<JsonNode> rest(Log log, byte[] first) {
        return Stream.iterate(first, Objects::nonNull, piece -> log.next())
                .flatMap(piece -> new String(piece, UTF_8).lines())
                .map(line -> Json.read(line, JsonNode.class))
                .toList();
    }
}
