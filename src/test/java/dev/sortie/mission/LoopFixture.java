package dev.sortie.mission;

import dev.sortie.engine.TreeState;
import dev.sortie.executor.Loop;
import dev.sortie.executor.ManualTime;
import dev.sortie.gateway.ServiceDirectory;
import dev.sortie.mission.checkpoint.Checkpoint;
import dev.sortie.mission.checkpoint.Checkpoints;
import dev.sortie.mission.checkpoint.HistoryRecorder;
import dev.sortie.mission.checkpoint.MissionSnapshot;
import dev.sortie.model.MissionSummary;
import dev.sortie.robot.session.StubRobot;
import dev.sortie.store.Change;
import dev.sortie.store.CommitPace;
import dev.sortie.store.Journal;
import dev.sortie.store.Lease;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** A loop on a manual clock, with a journal whose commits happen when the test says so. */
final class LoopFixture {
    final ManualTime time = new ManualTime();
    final Loop loop = new Loop(time);
    final MemoryStore store = new MemoryStore();
    final Lease lease = store.acquire(0, 0);
    private final Deque<Runnable> commits = new ArrayDeque<>();
    final LoopContext context = new LoopContext(
            loop,
            new Journal(store, time, commits::add, commits::add, CommitPace.AT_ONCE, Journal.Listener.NONE),
            new MissionObserver() {},
            StubRobot.TIMEOUTS,
            ServiceDirectory.EMPTY);

    /** Counts requests, and stores a revision when the test says so. */
    static final class ManualCheckpoints implements Checkpoints {
        long requested;
        long stored;

        @Override
        public void attach(Change change, Runnable then) {
            throw new UnsupportedOperationException();
        }

        @Override
        public long request() {
            return ++requested;
        }

        @Override
        public void announce(MissionSummary summary) {
            request();
        }

        @Override
        public boolean isStored(long revision) {
            return stored >= revision;
        }

        @Override
        public boolean isWriting() {
            return false;
        }
    }

    void run(long millis) {
        time.runUntil(loop, time.wallMillis() + millis);
    }

    /** Lets the journal make one attempt. */
    void commit() {
        run(0);
        commits.remove().run();
        run(0);
    }

    HistoryRecorder recorder(Checkpoints checkpoints) {
        return new HistoryRecorder(context.saves(), checkpoints, Checkpoint.Progress.START.history());
    }

    MissionReporter reporter(Checkpoints checkpoints) {
        return new MissionReporter(context, recorder(checkpoints), checkpoints, summary(), List.of(), 0);
    }

    static MissionSnapshot snapshot(TreeState tree) {
        return new MissionSnapshot(summary(), Checkpoint.Progress.START, tree.copy());
    }

    private static MissionSummary summary() {
        return MissionSummary.submitted(
                "m", "m", World.mission("<AlwaysSuccess/>", null, 0, false, null, null), Instant.EPOCH);
    }
}
