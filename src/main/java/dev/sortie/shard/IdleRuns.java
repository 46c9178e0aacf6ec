package dev.sortie.shard;

import dev.sortie.common.Refusal;
import dev.sortie.dispatch.Candidate;
import dev.sortie.dispatch.RobotScript;
import dev.sortie.executor.Loop;
import dev.sortie.executor.Timer;
import dev.sortie.mission.Mission;
import dev.sortie.model.MissionState;
import dev.sortie.robot.IdleTree;
import dev.sortie.script.ScriptException;
import java.util.Map;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Starts a robot's idle tree when it has nothing else to do, and has that give way to any other mission. */
final class IdleRuns {
    /** Time for a pool, or for the client of the mission that has just ended, to bring the next one. */
    private static final long SETTLE_MILLIS = 1000;

    private static final long CHECK_MILLIS = 500;
    private static final long FIRST_PAUSE_MILLIS = 5000;
    private static final long LONGEST_PAUSE_MILLIS = 300_000;

    private final Loop loop;
    private final RobotQueue robot;
    private final RobotStateKeeper state;
    private final ShardCalls calls;
    private final Timer check;
    private @Nullable Mission mission;
    private @Nullable String error;
    private boolean submitting;

    /** Doubles with each run after which {@code when} is still true. */
    private long pauseMillis;

    private long notBefore;

    IdleRuns(Loop loop, RobotQueue robot, RobotStateKeeper state, ShardCalls calls) {
        this.loop = loop;
        this.robot = robot;
        this.state = state;
        this.calls = calls;
        check = Timer.of(loop, this::check);
    }

    /** The idle tree's mission, if it has one. */
    @Nullable
    Mission mission() {
        return mission;
    }

    /** Why the idle tree could not be started, or null. */
    @Nullable
    String error() {
        return robot.session().spec().idle() == null ? null : error;
    }

    void added(Mission other) {
        mission = other.summary().idle() ? other : mission;
    }

    void removed(Mission other) {
        IdleTree tree = robot.session().spec().idle();
        if (other.equals(mission)) {
            mission = null;
            if (other.summary().state() != MissionState.CANCELED) {
                backOff();
                state.setIdleDone(state.isIdleDone() || (tree != null && tree.when() == null));
            }
        } else if (other.startedAt() != null) {
            startAfresh();
        }
    }

    /** An operator has stopped the robot, so it stays where it is until it is given something else or is resumed. */
    void canceled() {
        state.setIdleDone(true);
    }

    void startAfresh() {
        state.setIdleDone(false);
        pauseMillis = 0;
        notBefore = 0;
    }

    /** To be called whenever the robot's availability may have changed. */
    void review() {
        if (!isWanted()) {
            check.cancel();
        } else if (!check.isSet()) {
            check.fireAt(loop.now() + SETTLE_MILLIS);
        }
    }

    private boolean isWanted() {
        return robot.session().spec().idle() != null
                && robot.availability() == Candidate.Availability.FREE
                && !state.isIdleDone()
                && !submitting;
    }

    private void check() {
        IdleTree tree = robot.session().spec().idle();
        if (tree == null || !isWanted()) {
            return;
        }
        check.fireAt(loop.now() + CHECK_MILLIS);
        if (isDue(tree) && loop.now() >= notBefore) {
            submitting = true;
            var unused = calls.submitIdleTree(robot.session().spec().id(), tree)
                    .whenComplete((made, failure) -> loop.execute(() -> submitted(failure)));
        }
    }

    private boolean isDue(IdleTree tree) {
        try {
            if (tree.when() == null
                    || new RobotScript(tree.when(), calls.constants())
                            .test(robot.session().telemetry(), Map.of())) {
                return true;
            }
            error = null;
            startAfresh();
        } catch (ScriptException e) {
            error = "'when' cannot be evaluated: " + e.getMessage() + ".";
        }
        return false;
    }

    private void submitted(@Nullable Throwable failure) {
        submitting = false;
        error = failure == null || Refusal.isMoving(failure)
                ? null
                : ExceptionUtils.getRootCause(failure).getMessage();
        notBefore = error == null ? notBefore : loop.now() + FIRST_PAUSE_MILLIS;
        review();
    }

    private void backOff() {
        pauseMillis = Math.min(Math.max(FIRST_PAUSE_MILLIS, 2 * pauseMillis), LONGEST_PAUSE_MILLIS);
        notBefore = loop.now() + pauseMillis;
    }
}
