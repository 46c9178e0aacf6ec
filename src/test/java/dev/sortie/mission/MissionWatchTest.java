package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.engine.TestRun;
import dev.sortie.engine.TreeState;
import dev.sortie.mission.checkpoint.MissionSnapshot;
import dev.sortie.mission.events.EventBuffer;
import dev.sortie.mission.events.MissionWatch;
import dev.sortie.mission.events.WatchBudget;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class MissionWatchTest implements MissionWatch.Subject {
    private final LoopFixture fixture = new LoopFixture();
    private final TestRun run = new TestRun("<Drive/>");
    private final MissionWatch watch = new MissionWatch(fixture.loop, new WatchBudget(), this, 7);
    private boolean closed;

    private static List<String> events(CompletableFuture<EventBuffer.Batch> batch) {
        assertThat(batch).isCompleted();
        return batch.join().written().events().stream()
                .map(event -> event.id() + " " + event.type())
                .toList();
    }

    @Test
    void aClientThatIsUpToDateWaitsForTheNextEvent() {
        assertThat(events(watch.after(null))).containsExactly("7 snapshot");
        CompletableFuture<EventBuffer.Batch> next = watch.after(7L);
        fixture.run(100);
        assertThat(next).isNotDone();

        run.tick();
        watch.reportNodes();
        fixture.run(1);
        assertThat(events(next)).containsExactly("8 nodes");
    }

    @Test
    void aClientWhoseEventsAreGoneGetsASnapshot() {
        assertThat(events(watch.after(3L))).containsExactly("7 snapshot");
    }

    @Test
    void itClosesTwoMinutesAfterTheLastClient() {
        assertThat(watch.after(null)).isCompleted();
        fixture.run(119_000);
        assertThat(closed).isFalse();
        fixture.run(2000);
        assertThat(closed).isTrue();
    }

    @Override
    public TreeState tree() {
        return run.state;
    }

    @Override
    public long ticks() {
        return 0;
    }

    @Override
    public MissionSnapshot snapshot() {
        return LoopFixture.snapshot(run.state);
    }

    @Override
    public boolean hasEnded() {
        return false;
    }

    @Override
    public void watchClosed(long lastEventId) {
        closed = true;
    }
}
