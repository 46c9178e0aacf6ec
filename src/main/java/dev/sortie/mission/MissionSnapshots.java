package dev.sortie.mission;

import dev.sortie.engine.Status;
import dev.sortie.engine.TreeState;
import dev.sortie.mission.action.OpenActions;
import dev.sortie.mission.checkpoint.Checkpoint;
import dev.sortie.mission.checkpoint.CheckpointSaver;
import dev.sortie.mission.checkpoint.HistoryEntry;
import dev.sortie.mission.checkpoint.HistoryRecorder;
import dev.sortie.mission.checkpoint.MissionSnapshot;
import dev.sortie.mission.events.MissionWatch;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.MissionView;
import dev.sortie.model.Wait;

/** Takes snapshots of a mission, for its checkpoints, its readers and its event stream. */
final class MissionSnapshots implements MissionWatch.Subject {
    private final MissionHost host;
    private final MissionLifecycle lifecycle;
    private final TreeRunner runner;
    private final OpenActions actions;
    private final MissionTimeouts timeouts;
    private final MissionReporter reporter;
    private final HistoryRecorder recorder;

    MissionSnapshots(
            MissionHost host,
            MissionLifecycle lifecycle,
            TreeRunner runner,
            OpenActions actions,
            MissionTimeouts timeouts,
            MissionReporter reporter,
            HistoryRecorder recorder) {
        this.host = host;
        this.lifecycle = lifecycle;
        this.runner = runner;
        this.actions = actions;
        this.timeouts = timeouts;
        this.reporter = reporter;
        this.recorder = recorder;
    }

    /** The mission as users see it now. */
    @Override
    public MissionSnapshot snapshot() {
        return snapshot(shownSummary());
    }

    MissionSummary shownSummary() {
        MissionSummary summary = reporter.summary();
        boolean waitsForStore = !summary.state().isFinal()
                && !host.context().journal().isHealthy()
                && (hasEnded() || actions.attempts().any(MissionView.Phase.STARTING));
        return waitsForStore ? summary.in(summary.state(), Wait.STORE, null, lifecycle.startedAt()) : summary;
    }

    CheckpointSaver.Content takeCheckpoint() {
        runner.saved();
        // The history is taken first, as the checkpoint counts its parts.
        HistoryEntry.Part history = recorder.take();
        TreeState tree = tree();
        // A checkpoint does not say how a tree ended, so a segment never begins after that.
        boolean goesOn = tree.hasCleanups()
                || (!tree.isDecided() && (lifecycle.ending() == null || tree.status(1) == Status.RUNNING));
        boolean beginsSegment =
                goesOn && recorder.beginSegment(ticks(), tree.program().stateBytes() + runner.blackboardBytes());
        return new CheckpointSaver.Content(snapshot(reporter.summaryToStore()), history, beginsSegment);
    }

    @Override
    public TreeState tree() {
        return runner.tree();
    }

    @Override
    public long ticks() {
        return runner.ticks();
    }

    @Override
    public boolean hasEnded() {
        return lifecycle.stage() == MissionStage.ENDED;
    }

    @Override
    public void watchClosed(long lastEventId) {
        reporter.watchClosed(lastEventId);
        runner.reportEveryTick(reporter.summary().robot() != null || runner.needsEveryTick());
    }

    private MissionSnapshot snapshot(MissionSummary shown) {
        Checkpoint.Progress progress = new Checkpoint.Progress(
                host.context().wallMillis(),
                lifecycle.isPaused(),
                lifecycle.wasPreempted(),
                lifecycle.ending(),
                new Checkpoint.Reading(runner.time(), runner.isActive()),
                timeouts.used(),
                runner.ticks(),
                runner.skippedTicks(),
                runner.overruns(),
                actions.attempts().toCheckpoint(),
                reporter.commands(),
                recorder.position(),
                host.lease().downtime(),
                lifecycle.flags(),
                actions.questionsAsked(),
                timeouts.usedForCleanups());
        return new MissionSnapshot(shown, progress, runner.tree().copy());
    }
}
