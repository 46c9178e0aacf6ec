package dev.sortie.mission;

import static java.util.Objects.requireNonNull;

import dev.sortie.common.Refusal;
import dev.sortie.engine.BlackboardPatch;
import dev.sortie.engine.Failure;
import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.TreeState;
import dev.sortie.mission.action.ActionIds;
import dev.sortie.mission.action.ActionOwner;
import dev.sortie.mission.action.MissionClaims;
import dev.sortie.mission.action.OpenActions;
import dev.sortie.mission.action.ServiceCalls;
import dev.sortie.mission.checkpoint.Checkpoint;
import dev.sortie.mission.checkpoint.CheckpointSaver;
import dev.sortie.mission.checkpoint.Ending;
import dev.sortie.mission.checkpoint.HistoryRecorder;
import dev.sortie.mission.checkpoint.MissionSnapshot;
import dev.sortie.mission.events.MissionWatch;
import dev.sortie.model.MissionState;
import dev.sortie.model.MissionSummary;
import dev.sortie.store.Change;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One mission, which belongs to its shard's loop. Whatever happens to it first changes its {@link MissionLifecycle} or
 * its {@link OpenActions}. Then the {@link Reconciler} brings the other parts in line with those.
 */
public final class Mission {
    /** By priority and then by age, which ids sort by. */
    public static final Comparator<Mission> QUEUE_ORDER = Comparator.<Mission>comparingInt(
                    mission -> mission.summary().priority())
            .reversed()
            .thenComparing(Mission::id);

    private final MissionHost host;
    private final @Nullable MissionRobot robot;
    private final MemoryAccount memory;
    private final MissionLifecycle lifecycle;
    private final CheckpointSaver saver;
    private final HistoryRecorder recorder;
    private final MissionReporter reporter;
    private final OpenActions actions;
    private final MissionTimeouts timeouts;
    private final TreeRunner runner;
    private final Endings endings;
    private final Reconciler reconciler;

    /** False until the mission is in the store, and again once it has ended or left this process. */
    private boolean live;

    public Mission(MissionHost host, @Nullable MissionRobot robot, MemoryAccount memory, MissionSetup setup) {
        this.host = host;
        this.robot = robot;
        this.memory = memory;
        LoopContext context = host.context();
        MissionSummary summary = setup.summary();
        Checkpoint.Progress progress = setup.progress();
        long unsaved = setup.unsavedMillis();
        Callbacks callbacks = new Callbacks();
        lifecycle = new MissionLifecycle(
                summary.startedAt(), progress.paused(), progress.preempted(), progress.ending(), setup.flags());
        saver = new CheckpointSaver(context.saves(), host.lease(), setup.recipe(), setup.insertion(), callbacks);
        recorder = new HistoryRecorder(context.saves(), saver, progress.history());
        reporter = new MissionReporter(
                context, recorder, saver, summary, progress.commands(), MissionWatch.firstEventId(host.lease()));
        ActionIds ids = new ActionIds(summary.id(), setup.insertion() == null ? host.lease() : null);
        actions = new OpenActions(
                ids, context.loop(), robot == null ? null : robot.session().actions(), saver, reporter, callbacks);
        timeouts = new MissionTimeouts(
                context, summary.timeoutMs(), progress.active().after(unsaved), callbacks);
        if (progress.cleanup() != null) {
            timeouts.limitCleanups(
                    summary.cleanupTimeoutMs(), progress.cleanup().after(unsaved));
        }
        TreeState tree = setup.tree().apply(actions);
        tree.countFrom(progress.ticks(), progress.skippedTicks());
        runner = new TreeRunner(
                context.loop(),
                summary.tickPeriodMs(),
                context.driver(),
                tree,
                progress.time().after(unsaved),
                progress.overruns(),
                recorder,
                memory,
                callbacks);
        runner.reportEveryTick(robot != null || runner.needsEveryTick());
        endings = new Endings(lifecycle, robot, runner, actions, reporter);
        reconciler = new Reconciler(lifecycle, robot, runner, actions, timeouts, reporter, endings);
        actions.restore(tree.program(), progress);
    }

    public String id() {
        return summary().id();
    }

    public MissionSummary summary() {
        return reporter.summary();
    }

    /** Unlike the summary that is stored, it tells of a wait for the store. */
    public MissionSummary shownSummary() {
        return snapshots().shownSummary();
    }

    public MissionStage stage() {
        return lifecycle.stage();
    }

    /** When it had its turn on the robot, or null. */
    public @Nullable Instant startedAt() {
        return lifecycle.startedAt();
    }

    /** How many actions its tree has started. */
    public long runs() {
        return runner.tree().runs();
    }

    public @Nullable MissionRobot robot() {
        return robot;
    }

    /** Only to be read. */
    public TreeState tree() {
        return runner.tree();
    }

    /** The hash of what its tree is made from. */
    public String recipe() {
        return saver.recipe();
    }

    public long lastEventId() {
        return reporter.lastEventId();
    }

    public long blackboardBytes() {
        return runner.blackboardBytes();
    }

    public MissionCommands commands() {
        return new MissionCommands(this, host, lifecycle, runner, actions, endings, reporter, saver, memory);
    }

    public Preemption preemption() {
        return new Preemption(lifecycle, runner, endings, reporter, this::reconcile);
    }

    /** Writes a new mission's first entries and sends it to the store. Throws {@link ScriptException} before that. */
    public CompletableFuture<@Nullable Void> insert(Map<String, @Nullable Object> blackboard, boolean hasOrigin) {
        if (hasOrigin) {
            runner.recordRestored(null);
        }
        if (!blackboard.isEmpty()) {
            runner.write(BlackboardPatch.entries(
                    runner.tree(), blackboard, hasOrigin ? BlackboardPatch.Kind.REPLACE : BlackboardPatch.Kind.FIRST));
        }
        reporter.announce();
        CompletableFuture<@Nullable Void> stored = saver.whenStored();
        saver.saveIfRequested();
        return stored;
    }

    /** Goes on in place of the same mission with its earlier tree, which has left. */
    public void succeed(Mission earlier, String recipeBody, String verb, String by) {
        saver.replaceRecipe(id(), earlier.saver.recipe(), recipeBody);
        recorder.treeReplaced(earlier.saver.recipe());
        reporter.watchClosed(earlier.reporter.lastEventId());
        reporter.commandGiven(verb, by);
        runner.recordRestored(saver.recipe());
        reporter.announce();
    }

    /** The mission is in the store, and may act from the next {@link #reconcile} on. */
    public void goLive() {
        live = true;
        host.context().observer().missionMoved(null, summary().state());
    }

    /** Its events go on after those that it had in another shard. */
    public void continueEventsAfter(long eventId) {
        reporter.watchClosed(Math.max(eventId, lastEventId()));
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

    public void telemetryChanged(Map<String, @Nullable Object> changes) {
        Failure error = runner.telemetry(changes);
        if (error != null) {
            // A clean-up would be guarded by stale values.
            endings.abort(error);
            changed();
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
        return snapshots().snapshot();
    }

    /** Its event stream, which is opened for the first client. */
    public MissionWatch watch() {
        runner.reportEveryTick(true);
        MissionWatch open = reporter.watch();
        return open != null ? open : reporter.openWatch(snapshots());
    }

    public boolean isWatched() {
        return reporter.watch() != null;
    }

    /** Stops here without a word to the robot, so that another process, or another tree, can go on. */
    public void leave(boolean save) {
        actions.leave();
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
        timeouts.stop();
        if (isWatched()) {
            watch().close();
        }
    }

    /** Leaves with all of its record on the way to the store. */
    public void saveAndLeave() {
        saver.request();
        leave(true);
    }

    /** Leaves with changes in its last checkpoint. {@code then} runs once that is on disk, however long it takes. */
    public CompletableFuture<@Nullable Void> leaveWith(List<Change> changes, Runnable then) {
        changes.forEach(change -> saver.attach(change, change.equals(changes.get(0)) ? then : () -> {}));
        CompletableFuture<@Nullable Void> stored = whenStored();
        leave(true);
        release();
        return stored;
    }

    /** Gives back what is counted against the mission, however it ends or leaves. */
    public void release() {
        memory.release();
        recorder.uncount();
        saver.unschedule();
    }

    /** Made when needed, like {@link #preemption}, so that a waiting mission stays small. */
    private MissionSnapshots snapshots() {
        return new MissionSnapshots(host, lifecycle, runner, actions, timeouts, reporter, recorder);
    }

    /** Reconciles after a change that may also bear on whose turn it is on the robot. */
    void changed() {
        reconcile();
        if (robot != null) {
            robot.turnsMayChange();
        }
    }

    /** All that the parts may ask of the mission or tell it. One object serves them all, to keep a mission small. */
    private final class Callbacks
            implements TreeRunner.Listener, ActionOwner, MissionTimeouts.Listener, CheckpointSaver.Subject {
        @Override
        public boolean mayTick() {
            return robot == null || robot.session().verifyLink();
        }

        @Override
        public void ticked() {
            reporter.nodesMayHaveChanged();
            actions.sendWaitingStarts();
            endings.confirmStops();
            if (stage() == MissionStage.YIELDING || endings.hasNewFailedCleanup()) {
                Mission.this.changed();
            }
        }

        @Override
        public void changed(boolean firstTick) {
            saver.requestEventually(firstTick);
        }

        @Override
        public void treeEnded(Ending outcome) {
            endings.end(outcome);
            reconcile();
        }

        @Override
        public void tickFailed(Failure cause) {
            endings.abort(cause);
            reconcile();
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
        public boolean isTreeRunning() {
            return runner.isActive();
        }

        @Override
        public boolean isClosing() {
            return stage().isClosing();
        }

        @Override
        public MissionClaims claims() {
            return new MissionClaims(
                    summary(), tree(), saver, host.claimCalls(), deadlock -> treeEnded(Ending.failed(deadlock)));
        }

        @Override
        public ServiceCalls serviceCalls() {
            return host.serviceCalls();
        }

        @Override
        public void finished(
                RemoteAction node, long run, boolean success, Map<String, @Nullable Object> outputs, String message) {
            runner.finish(node, run, success, outputs, message);
        }

        @Override
        public boolean robotRepeats(String type) {
            return robot == null || robot.session().repeats(type);
        }

        @Override
        public boolean isCanceled() {
            return lifecycle.state() == MissionState.CANCELING;
        }

        @Override
        public void startLeaves() {
            if (!lifecycle.flags().moved()) {
                lifecycle.noteMoved();
                requireNonNull(robot).turnsMayChange();
            }
        }

        @Override
        public void actionsChanged() {
            reconcile();
        }

        @Override
        public void stopUnexplained(RemoteAction node, boolean canceled) {
            lifecycle.requireResume(RobotFailures.unexplained(tree().program(), node, canceled));
            if (canceled) {
                lifecycle.pause();
            }
        }

        @Override
        public void cancelOverdue(RemoteAction node) {
            endings.giveUp(RobotFailures.cancelUnconfirmed(
                    tree().program(), node, requireNonNull(robot).session().cancelMillis()));
            reconcile();
        }

        @Override
        public void timedOut(long limitMillis) {
            treeEnded(
                    Ending.failed(Failure.Kind.TIMEOUT, "The mission reached its timeout of " + limitMillis + " ms."));
        }

        @Override
        public void cleanupTimedOut(long limitMillis) {
            tickFailed(
                    Failure.of(Failure.Kind.TIMEOUT, "The clean-ups reached their timeout of " + limitMillis + " ms."));
        }

        @Override
        public void linkTimedOut(long limitMillis) {
            endings.giveUp(RobotFailures.offline(
                    limitMillis, requireNonNull(robot).session().linkProblem(), !actions.isEmpty()));
            reconcile();
        }

        @Override
        public void startDue() {
            Mission.this.changed();
        }

        @Override
        public void beforeCheckpoint() {
            reconcile();
        }

        @Override
        public CheckpointSaver.Content takeCheckpoint() {
            return snapshots().takeCheckpoint();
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
            // No clean-up can run, as its start could not be stored either.
            if (live && !stage().isClosing()) {
                tickFailed(Failure.of(Failure.Kind.ERROR, "The tree's state cannot be stored: " + reason));
            }
        }

        @Override
        public void fenced() {
            host.fenced();
        }
    }
}
