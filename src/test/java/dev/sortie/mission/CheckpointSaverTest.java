package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.engine.TestRun;
import dev.sortie.engine.TreeState;
import dev.sortie.mission.checkpoint.CheckpointSaver;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CheckpointSaverTest implements CheckpointSaver.Subject {
    private final LoopFixture fixture = new LoopFixture();
    private final TreeState tree = new TestRun("<Drive/>").state;
    private final CheckpointSaver saver = new CheckpointSaver(
            fixture.context.saves(), fixture.lease, "recipe", new CheckpointSaver.Insertion("{}", null), this);
    private int taken;
    private boolean fenced;

    @BeforeEach
    void insert() {
        saver.request();
        fixture.commit();
    }

    @Test
    void requestsDuringAWriteShareTheNextCheckpoint() {
        long first = saver.request();
        fixture.run(1);
        long second = saver.request();
        assertThat(saver.request()).isEqualTo(second);

        fixture.commit();
        assertThat(saver.isStored(first)).isTrue();
        assertThat(saver.isStored(second)).isFalse();
        fixture.commit();
        assertThat(saver.isStored(second)).isTrue();
        assertThat(taken).isEqualTo(3);
    }

    @Test
    void anOutageFailsThoseWhoWaitAndTheCheckpointFollowsLater() {
        long revision = saver.request();
        CompletableFuture<Void> stored = saver.whenStored();
        fixture.store.down = true;
        fixture.commit();
        assertThat(stored).isCompletedExceptionally();

        fixture.store.down = false;
        fixture.commit();
        assertThat(saver.isStored(revision)).isTrue();
    }

    @Test
    void nothingIsStoredAfterATakeover() {
        fixture.store.acquire(0, 0);
        long revision = saver.request();
        fixture.commit();

        assertThat(fenced).isTrue();
        assertThat(saver.isStored(revision)).isFalse();
    }

    @Override
    public CheckpointSaver.Content takeCheckpoint() {
        taken++;
        return new CheckpointSaver.Content(LoopFixture.snapshot(tree), null, false);
    }

    @Override
    public void fenced() {
        fenced = true;
    }

    @Override
    public void beforeCheckpoint() {}

    @Override
    public long bytes() {
        return 0;
    }

    @Override
    public boolean hasRunForLessThan(long millis) {
        return false;
    }

    @Override
    public void committed(boolean isFinal) {}

    @Override
    public void unstorable(String reason) {
        throw new AssertionError(reason);
    }
}
