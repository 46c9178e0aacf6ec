package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.mission.events.EventBuffer;
import dev.sortie.mission.events.MissionWatch;
import dev.sortie.model.EventBatch;
import dev.sortie.shard.Shard;
import dev.sortie.store.Ids;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EventsTest {
    private static final String FLIPPING =
            "<Repeat num_cycles='-1'><Sequence><Sleep msec='10'/><Sleep msec='10'/></Sequence></Repeat>";

    private final World world = World.started();

    private EventBatch after(String id, Long seen) {
        return world.await(world.fleet().events(id, seen));
    }

    private List<EventBatch.Event> rest(String id, long seen) {
        EventBatch batch = after(id, seen);
        return batch.over()
                ? batch.events()
                : Stream.concat(
                                batch.events().stream(),
                                rest(
                                        id,
                                        batch.events()
                                                .get(batch.events().size() - 1)
                                                .id())
                                        .stream())
                        .toList();
    }

    private long snapshotId(String id, Long seen) {
        List<EventBatch.Event> events = after(id, seen).events();
        assertThat(events.get(0).type()).isEqualTo("snapshot");
        return events.get(0).id();
    }

    @Test
    void aClientResumesWithoutAGapOrARepeatEvenAfterTheEnd() {
        String id = world.submit("<Sequence><Drive/><Script code='n := 1'/><Dock/></Sequence>");
        long first = snapshotId(id, null);
        world.robot().actionMillis = () -> 50;
        world.robot().succeed();
        world.run(60_000);
        List<EventBatch.Event> events = rest(id, first);
        assertThat(events)
                .extracting(EventBatch.Event::type)
                .containsExactly("action", "action", "nodes", "blackboard", "action", "nodes", "state");
        assertThat(events)
                .extracting(EventBatch.Event::id)
                .containsExactlyElementsOf(
                        LongStream.rangeClosed(first + 1, first + 7).boxed().toList());
        assertThat(rest(id, first + 4)).isEqualTo(events.subList(4, 7));
        assertThat(rest(id, first + 7)).isEmpty();
    }

    @Test
    void aClientThatIsTooFarBehindGetsASnapshot() {
        String id = world.submitWithoutRobot(FLIPPING);
        long first = snapshotId(id, null);
        world.run(110_000);
        assertThat(snapshotId(id, first)).isGreaterThan(first + EventBuffer.MAX_EVENTS);
    }

    @Test
    void whatHappenedWhileNobodyWatchedIsNeverPassedOver() {
        String id = world.submitWithoutRobot("<Sequence><Sleep msec='200000'/><Sleep msec='900000'/></Sequence>");
        long first = snapshotId(id, null);
        world.run(300_000);
        Shard shard = world.instance.shards.get(Ids.shardOfMission(id));
        boolean watched =
                world.await(shard.askAbout(id, mission -> CompletableFuture.completedFuture(mission.isWatched())));
        assertThat(watched).isFalse();
        assertThat(snapshotId(id, first)).isGreaterThan(first);
    }

    @Test
    void idsKeepRisingAcrossACrash() {
        String id = world.submitWithoutRobot(FLIPPING);
        long first = snapshotId(id, null);
        world.run(500);
        List<EventBatch.Event> seen = after(id, first).events();
        long last = seen.get(seen.size() - 1).id();
        world.restart(0);
        assertThat(snapshotId(id, last)).isGreaterThan(last);
    }

    @Test
    void aLateClientGetsTheSnapshotAndTheFinalState() {
        EventBatch batch = after(world.submitWithoutRobot("<AlwaysSuccess/>"), null);
        assertThat(batch.over()).isTrue();
        assertThat(batch.events()).extracting(EventBatch.Event::type).containsExactly("snapshot", "state");
        assertThat(batch.events()).allMatch(event -> event.data().contains("\"state\":\"SUCCEEDED\""));
    }

    @Test
    void anEntryThatChangesOnEveryTickIsReportedAFewTimesASecond() {
        String id = world.submitWithoutRobot(
                "<Sequence><Script code='n := 0'/><KeepRunningUntilFailure><Script code='n += 1'/></KeepRunningUntilFailure></Sequence>");
        long first = snapshotId(id, null);
        world.run(2000);
        assertThat(after(id, first).events())
                .hasSizeBetween(7, 9)
                .allMatch(event -> event.type().equals("blackboard"));
    }

    @Test
    void aQuietStreamIsAnsweredInTimeForAKeepAlive() {
        String id = world.submitWithoutRobot("<Sleep msec='900000'/>");
        long first = snapshotId(id, null);
        long asked = world.now();
        assertThat(after(id, first)).isEqualTo(new EventBatch(List.of(), false));
        assertThat(world.now() - asked).isEqualTo(MissionWatch.KEEP_ALIVE_MILLIS);
    }
}
