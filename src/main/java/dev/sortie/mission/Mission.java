package dev.sortie.mission;

import dev.sortie.common.Refusal;
import dev.sortie.engine.BlackboardPatch;
import dev.sortie.engine.Failure;
import dev.sortie.engine.TreeState;
import dev.sortie.mission.action.ActionIds;
import dev.sortie.mission.action.OpenActions;
import dev.sortie.mission.checkpoint.Checkpoint;
import dev.sortie.mission.checkpoint.CheckpointSaver;
import dev.sortie.mission.checkpoint.HistoryRecorder;
import dev.sortie.mission.checkpoint.MissionSnapshot;
import dev.sortie.mission.events.MissionWatch;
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
    /** By priority and then by age. Ids sort by the time of submission. */
    public static final Comparator<Mission> QUEUE_ORDER = Comparator.<Mission>comparingInt(
                    mission -> mission.summary().priority())
            .reversed()
            .thenComparing(Mission::id);

    // These are not private because MissionCallbacks works on them. No other class does.
    final MissionHost host;
    final @Nullable MissionRobot robot;
    final MissionLifecycle lifecycle;
    final CheckpointSaver saver;
    final MissionReporter reporter;
    final OpenActions actions;
    final TreeRunner runner;
    final Endings endings;

    /** False until the mission is in the store, and again once it has ended or left this process. */
    boolean live;

    private final MemoryAccount memory;
    private final HistoryRecorder recorder;
    private final MissionTimeouts timeouts;
    private final Reconciler reconciler;

    public Mission(MissionHost host, @Nullable MissionRobot robot, MemoryAccount memory, MissionSetup setup) {
        this.host = host;
        this.robot = robot;
        this.memory = memory;
        LoopContext context = host.context();
        MissionSummary summary = setup.summary();
        Checkpoint.Progress progress = setup.progress();
        long unsaved = setup.unsavedMillis();
        MissionCallbacks callbacks = new MissionCallbacks(this);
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
        actions.restore(progress);
    }

    public String id() {
        return summary().id();
    }

    public MissionSummary summary() {
        return reporter.summary();
    }

    /** Like {@link #summary}, but it also shows when the mission is waiting for the store. */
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

    /** The caller must not change it. */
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
    public void takeOverFrom(Mission earlier, String recipeBody, String verb, String by) {
        saver.replaceRecipe(id(), earlier.saver.recipe(), recipeBody);
        recorder.treeReplaced(earlier.saver.recipe());
        continueEventsAfter(earlier.lastEventId());
        reporter.commandGiven(verb, by);
        runner.recordRestored(saver.recipe());
        reporter.announce();
    }

    /** The mission is in the store, and may act from the next {@link #reconcile} on. */
    public void goLive() {
        live = true;
        host.context().observer().stateChanged(null, summary().state());
    }

    /** Its events go on after those that it had in another shard, or with another tree. */
    public void continueEventsAfter(long eventId) {
        reporter.continueEventsAfter(eventId);
    }

    /** Its turn on the robot has come. */
    public void start() {
        Instant now = host.context().wallTime();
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
            reconcileAndReviewTurns();
        }
    }

    /** Brings its parts in line after a change in the mission or its robot. */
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

    /** Stops here without sending the robot anything, so that another process, or another tree, can go on. */
    public void leave(boolean save) {
        actions.leave();
        if (save) {
            saver.saveAndClose(live && runner.isUnsaved());
        } else {
            saver.close(Refusal.notOwner());
        }
        if (live) {
            host.context().observer().stateChanged(summary().state(), null);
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
        for (int i = 0; i < changes.size(); i++) {
            saver.attach(changes.get(i), i == 0 ? then : () -> {});
        }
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
    MissionSnapshots snapshots() {
        return new MissionSnapshots(host, lifecycle, runner, actions, timeouts, reporter, recorder);
    }

    /** Reconciles after a change that may also bear on whose turn it is on the robot. */
    void reconcileAndReviewTurns() {
        reconcile();
        if (robot != null) {
            robot.turnsMayChange();
        }
    }
}
