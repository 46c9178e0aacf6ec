package dev.sortie.mission;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sortie.engine.BlackboardPatch;
import dev.sortie.engine.Failure;
import dev.sortie.engine.nodes.http.HttpRequest;
import dev.sortie.mission.action.OpenActions;
import dev.sortie.mission.checkpoint.CheckpointSaver;
import dev.sortie.mission.checkpoint.Ending;
import dev.sortie.model.Command;
import dev.sortie.model.Hold;
import dev.sortie.model.MissionState;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.Wait;
import dev.sortie.script.Values;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What users, a robot's queue and a pool may tell a mission. None of it is called from within the mission's own step.
 */
public final class MissionCommands {
    private final Mission mission;
    private final MissionHost host;
    private final MissionLifecycle lifecycle;
    private final TreeRunner runner;
    private final OpenActions actions;
    private final Endings endings;
    private final MissionReporter reporter;
    private final CheckpointSaver saver;
    private final MemoryAccount memory;

    MissionCommands(
            Mission mission,
            MissionHost host,
            MissionLifecycle lifecycle,
            TreeRunner runner,
            OpenActions actions,
            Endings endings,
            MissionReporter reporter,
            CheckpointSaver saver,
            MemoryAccount memory) {
        this.mission = mission;
        this.host = host;
        this.lifecycle = lifecycle;
        this.runner = runner;
        this.actions = actions;
        this.endings = endings;
        this.reporter = reporter;
        this.saver = saver;
        this.memory = memory;
    }

    public void command(Command command, String by) {
        if (command.cancels() && reporter.summary().idle() && mission.robot() != null) {
            mission.robot().idleTreeCanceled();
        }
        if (!lifecycle.isChangedBy(command)) {
            return;
        }
        // A cancel or a pause must stop the robot even while the store is down.
        if (command == Command.RESUME) {
            host.context().journal().requireHealthy();
        }
        reporter.commandGiven(command.verb(), by);
        switch (command) {
            case CANCEL -> endings.cancel();
            case FORCE_CANCEL -> endings.force(Ending.CANCELED);
            case PAUSE -> lifecycle.pause();
            case RESUME -> lifecycle.resume();
        }
        mission.reconcileAndReviewTurns();
    }

    public void write(Map<String, @Nullable Object> given, BlackboardPatch.Kind kind, String by) {
        requireOpenForInput();
        Map<String, @Nullable Object> entries = BlackboardPatch.entries(runner.tree(), given, kind);
        memory.requireRoomToWrite(Values.bytesOfEach(entries));
        runner.write(entries);
        reporter.commandGiven("write", by);
        reporter.blackboardMayHaveChanged();
        if (reporter.summary().awaitsPool()) {
            host.rewritten(mission);
        }
    }

    public void answer(@Nullable String question, String answer, String by) {
        requireOpenForInput();
        actions.answer(question, answer);
        reporter.commandGiven("answer", by);
    }

    /** Cancels an idle tree's mission for another one. */
    public void giveWay() {
        if (lifecycle.ending() == null && lifecycle.state() != MissionState.CANCELING && !lifecycle.keepsRobot()) {
            reporter.commandGiven(Command.CANCEL.verb(), Hold.SERVICE);
            endings.cancel();
            mission.reconcile();
        }
    }

    /** Fails a queued mission that cannot run on its robot. */
    public void fail(Failure cause) {
        endings.end(Ending.failed(cause));
        mission.reconcileAndReviewTurns();
    }

    /** Gives a queued mission another place. It must be in no queue meanwhile. */
    public void amend(MissionSummary placed, String verb, String by) {
        reporter.commandGiven(verb, by);
        reporter.placed(placed);
    }

    /** Says why it waits in its pool. Returns whether that is news. */
    @CanIgnoreReturnValue
    public boolean explainWait(Wait wait, String reason) {
        MissionSummary before = reporter.summary();
        if (lifecycle.stage() == MissionStage.QUEUED) {
            reporter.state(MissionState.QUEUED, wait, reason, null);
        }
        return !reporter.summary().equals(before);
    }

    /**
     * For after a restore. No robot's hold covers a mission without a robot, so it is paused if it could repeat calls.
     */
    public void pauseIfItCalls() {
        if (mission.robot() == null
                && lifecycle.stage().ticks()
                && HttpRequest.isIn(runner.tree().program())) {
            lifecycle.askOperator("The store was restored from a backup, so the mission may have made calls that it"
                    + " would now repeat. Resume or cancel it.");
            saver.request();
            saver.saveIfRequested();
        }
    }

    private void requireOpenForInput() {
        lifecycle.requireOpenForInput();
        host.context().journal().requireHealthy();
    }
}
