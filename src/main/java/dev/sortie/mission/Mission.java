package dev.sortie.mission;

import static java.util.Objects.requireNonNull;

import dev.sortie.common.Refusal;
import dev.sortie.engine.Failure;
import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.TreeDriver;
import dev.sortie.engine.TreeState;
import dev.sortie.mission.MissionStage.Event;
import dev.sortie.mission.action.ActionIds;
import dev.sortie.mission.action.OpenActions;
import dev.sortie.mission.checkpoint.Checkpoint;
import dev.sortie.mission.checkpoint.CheckpointSaver;
import dev.sortie.mission.checkpoint.Ending;
import dev.sortie.mission.checkpoint.HistoryEntry;
import dev.sortie.mission.checkpoint.HistoryRecorder;
import dev.sortie.mission.checkpoint.MissionSnapshot;
import dev.sortie.mission.events.MissionWatch;
import dev.sortie.model.Command;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.MissionView;
import dev.sortie.model.Wait;
import dev.sortie.robot.session.RobotSession;
import dev.sortie.script.ScriptException;
import dev.sortie.script.Values;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One mission, which belongs to its shard's loop. Whatever happens to it first changes its {@link MissionLifecycle} or
 * its {@link OpenActions}. Then the {@link Reconciler} brings the other parts in line with those.
 */
public final class Mission {
    private final MissionHost host;
    private final @Nullable RobotSession robot;
    private final MemoryAccount memory;
    private final MissionLifecycle lifecycle;
    private final CheckpointSaver saver;
    private final HistoryRecorder recorder;
    private final MissionReporter reporter;
    private final OpenActions actions;
    private final MissionTimeouts timeouts;
    private final TreeRunner runner;
    private final Reconciler reconciler;

    /** False until the mission is in the store, and again once it has ended or left this process. */
    private boolean live;

    public Mission(MissionHost host, @Nullable MissionRobot shared, MemoryAccount memory, MissionSetup setup) {
        this.host = host;
        robot = shared == null ? null : shared.session();
        this.memory = memory;
        LoopContext context = host.context();
        MissionSummary summary = setup.summary();
        Checkpoint.Progress progress = setup.progress();
        Callbacks callbacks = new Callbacks();
        lifecycle =
                new MissionLifecycle(summary.startedAt(), progress.paused(), progress.preempted(), progress.ending());
        lifecycle.setPauseReason(progress.pauseReason());
        saver = new CheckpointSaver(context.saves(), host.lease(), setup.recipe(), setup.insertion(), callbacks);
        recorder = new HistoryRecorder(context.saves(), saver, progress.history());
        reporter = new MissionReporter(
                context, recorder, saver, summary, progress.commands(), MissionWatch.firstEventId(host.lease()));
        actions = new OpenActions(
                new ActionIds(summary.id(), setup.insertion() == null ? host.lease() : null),
                context.loop(),
                robot == null ? null : robot.actions(),
                saver,
                reporter,
                callbacks);
        timeouts = new MissionTimeouts(
                context, summary.timeoutMs(), progress.active().after(setup.unsavedMillis()), callbacks);
        runner = new TreeRunner(
                context.loop(),
                summary.tickPeriodMs(),
                new TreeDriver(
                        setup.tree().apply(actions), context.ticker(), progress.ticks(), progress.skippedTicks()),
                progress.time().after(setup.unsavedMillis()),
                progress.overruns(),
                recorder,
                memory,
                callbacks);
        reconciler = new Reconciler(lifecycle, shared, runner, actions, timeouts, reporter, saver);
        runner.reportEveryTick(robot != null);
        actions.restore(runner.tree().program(), progress);
    }

    public String id() {
        return summary().id();
    }

    public MissionSummary summary() {
        return reporter.summary();
    }

    public MissionStage stage() {
        return lifecycle.stage();
    }

    /** Whether it has had its turn on the robot. */
    public boolean isStarted() {
        return lifecycle.startedAt() != null;
    }

    public long blackboardBytes() {
        return runner.blackboardBytes();
    }

    /** Writes a new mission's first entries and sends it to the store. Throws {@link ScriptException} before that. */
    public CompletableFuture<@Nullable Void> insert(Map<String, @Nullable Object> blackboard) {
        if (!blackboard.isEmpty()) {
            runner.write(blackboard);
        }
        saver.announce(summary());
        CompletableFuture<@Nullable Void> stored = saver.whenStored();
        saver.saveIfRequested();
        return stored;
    }

    /** The mission is in the store, and may act from the next {@link #reconcile} on. */
    public void goLive() {
        live = true;
        host.context().observer().missionMoved(null, summary().state());
    }

    /** Its turn on the robot has come. */
    public void start() {
        Instant now = Instant.ofEpochMilli(host.context().wallMillis());
        lifecycle.start(now);
        host.context()
                .observer()
                .leftQueue(Duration.between(summary().createdAt(), now).toMillis());
        reconcile();
    }

    public void setPreempted(boolean preempted) {
        Event event = preempted ? Event.PREEMPT : Event.REGAIN_ROBOT;
        if (lifecycle.allows(event)) {
            lifecycle.apply(event);
            saver.request();
            reconcile();
        }
    }

    public void command(Command command, String by) {
        if (!lifecycle.isChangedBy(command)) {
            return;
        }
        // A cancel or a pause must stop the robot even while the store is down.
        if (command == Command.RESUME) {
            host.context().journal().requireHealthy();
        }
        reporter.commandGiven(command.verb(), by);
        if (command == Command.CANCEL) {
            reconciler.end(Ending.CANCELED);
        } else {
            lifecycle.apply(MissionLifecycle.eventOf(command));
        }
        reconcile();
    }

    public void write(Map<String, @Nullable Object> entries, String by) {
        requireOpenForInput();
        memory.requireRoomToWrite(Values.bytesOfEach(entries));
        runner.write(entries);
        reporter.commandGiven("write", by);
        reporter.blackboardMayHaveChanged();
    }

    public void answer(@Nullable String question, String answer, String by) {
        requireOpenForInput();
        actions.answer(question, answer);
        reporter.commandGiven("answer", by);
    }

    public void telemetryChanged(Map<String, @Nullable Object> changes) {
        Failure error = runner.telemetry(changes);
        if (error != null) {
            end(Ending.failed(error));
        }
    }

    /** Draws the consequences of a change in the mission or its robot. */
    public void reconcile() {
        if (live) {
            reconciler.reconcile();
        }
    }

    /** Completes on the loop once everything that has happened so far is on disk. Fails while the store is down. */
    public CompletableFuture<@Nullable Void> whenStored() {
        return saver.whenStored();
    }

    /** The mission as users see it now. */
    public MissionSnapshot snapshot() {
        boolean waitsForStore = live
                && !host.context().journal().isHealthy()
                && (stage() == MissionStage.ENDED || actions.any(MissionView.Phase.STARTING));
        return snapshot(
                waitsForStore ? summary().in(summary().state(), Wait.STORE, null, lifecycle.startedAt()) : summary());
    }

    /** Its event stream, which is opened for the first client. */
    public MissionWatch watch() {
        runner.reportEveryTick(true);
        MissionWatch open = reporter.watch();
        return open != null ? open : reporter.openWatch(new Watched());
    }

    public boolean isWatched() {
        return reporter.watch() != null;
    }

    /** Stops here without a word to the robot, so that another process can go on. */
    public void leave(boolean save) {
        if (save) {
            saver.saveAndClose(live && runner.isUnsaved());
        } else {
            saver.close(Refusal.notOwner());
        }
        if (live) {
            host.context().observer().missionMoved(summary().state(), null);
        }
        live = false;
        runner.stop();
        timeouts.set(false, false);
        if (isWatched()) {
            watch().close();
        }
    }

    /** Gives back what is counted against the mission. Called last, however it ended or left. */
    public void release() {
        memory.release();
        recorder.take();
        saver.unschedule();
    }

    private void end(Ending outcome) {
        reconciler.end(outcome);
        reconcile();
    }

    private void giveUp(Failure fault) {
        reconciler.giveUp(fault);
        reconcile();
    }

    private void requireOpenForInput() {
        lifecycle.requireOpenForInput();
        host.context().journal().requireHealthy();
    }

    private MissionSnapshot snapshot(MissionSummary shown) {
        Checkpoint.Progress progress = new Checkpoint.Progress(
                host.context().wallMillis(),
                lifecycle.lastActive().isPaused(),
                lifecycle.lastActive().isPreempted(),
                lifecycle.ending(),
                new Checkpoint.Reading(runner.time(), runner.isActive()),
                timeouts.used(),
                runner.ticks(),
                runner.skippedTicks(),
                runner.overruns(),
                actions.toCheckpoint(),
                reporter.commands(),
                recorder.position(),
                host.lease().downtime(),
                lifecycle.pauseReason(),
                actions.questionsAsked());
        return new MissionSnapshot(shown, progress, runner.tree().copy());
    }

    /** All that the parts may ask of the mission or tell it. One object serves them all, to keep a mission small. */
    private final class Callbacks
            implements TreeRunner.Listener, OpenActions.Owner, MissionTimeouts.Listener, CheckpointSaver.Subject {
        @Override
        public boolean mayTick() {
            return robot == null || robot.verifyLink();
        }

        @Override
        public void ticked() {
            reporter.nodesMayHaveChanged();
            actions.sendWaitingStarts();
        }

        @Override
        public void changed(boolean firstTick) {
            saver.requestEventually(firstTick);
        }

        @Override
        public void treeEnded(Ending outcome) {
            end(outcome);
        }

        @Override
        public TreeState tree() {
            return runner.tree();
        }

        @Override
        public boolean isTreeUpToDate() {
            return runner.isUpToDate();
        }

        @Override
        public void finished(
                RemoteAction node, long run, boolean success, Map<String, @Nullable Object> outputs, String message) {
            runner.finish(node, run, success, outputs, message);
        }

        @Override
        public void actionsChanged() {
            reconcile();
        }

        @Override
        public void stopUnexplained(RemoteAction node, boolean canceled) {
            lifecycle.setPauseReason(RobotFailures.unexplained(tree().program(), node, canceled));
            if (canceled) {
                reconciler.pause();
            }
        }

        @Override
        public void cancelOverdue(RemoteAction node) {
            giveUp(RobotFailures.cancelUnconfirmed(
                    tree().program(), node, requireNonNull(robot).cancelMillis()));
        }

        @Override
        public void timedOut(long limitMillis) {
            end(Ending.failed(Failure.Kind.TIMEOUT, "The mission reached its timeout of " + limitMillis + " ms."));
        }

        @Override
        public void linkTimedOut(long limitMillis) {
            giveUp(RobotFailures.offline(limitMillis, requireNonNull(robot).linkProblem(), !actions.isEmpty()));
        }

        @Override
        public void beforeCheckpoint() {
            reconcile();
        }

        @Override
        public CheckpointSaver.Content takeCheckpoint() {
            runner.saved();
            // The history is taken first, as the checkpoint counts its parts.
            HistoryEntry.Part history = recorder.take();
            return new CheckpointSaver.Content(snapshot(reporter.summaryToStore()), history);
        }

        @Override
        public long bytes() {
            return tree().program().stateBytes() + blackboardBytes();
        }

        @Override
        public boolean hasRunForLessThan(long millis) {
            return runner.isActive() && runner.time() < millis;
        }

        @Override
        public void committed(boolean isFinal) {
            if (live && isFinal) {
                reporter.endStored();
                live = false;
                host.ended(Mission.this);
            } else if (live) {
                actions.sendWaitingStarts();
            }
        }

        @Override
        public void unstorable(String reason) {
            end(Ending.failed(Failure.Kind.ERROR, "The tree's state cannot be stored: " + reason));
        }

        @Override
        public void fenced() {
            host.fenced();
        }
    }

    private final class Watched implements MissionWatch.Subject {
        @Override
        public TreeState tree() {
            return runner.tree();
        }

        @Override
        public long ticks() {
            return runner.ticks();
        }

        @Override
        public MissionSnapshot snapshot() {
            return Mission.this.snapshot();
        }

        @Override
        public boolean hasEnded() {
            return stage() == MissionStage.ENDED;
        }

        @Override
        public void watchClosed(long lastEventId) {
            reporter.watchClosed(lastEventId);
            runner.reportEveryTick(robot != null);
        }
    }
}
