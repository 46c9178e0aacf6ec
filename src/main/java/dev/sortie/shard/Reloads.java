package dev.sortie.shard;

import static java.util.Objects.requireNonNull;

import dev.sortie.common.Refusal;
import dev.sortie.engine.Failure;
import dev.sortie.engine.Programs;
import dev.sortie.executor.Loop;
import dev.sortie.mission.Mission;
import dev.sortie.mission.MissionStage;
import dev.sortie.mission.TreeChange;
import dev.sortie.model.Capabilities;
import dev.sortie.model.Hold;
import dev.sortie.tree.Dialect;
import dev.sortie.tree.InvalidTreeException;
import dev.sortie.tree.Target;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Loads a mission's tree again when its turn comes, if it was loaded before its robot had said what it offers. The
 * robot's port types, defaults and directions decide what is sent. Belongs to the shard's loop.
 */
final class Reloads {
    private static final Logger LOG = LoggerFactory.getLogger(Reloads.class);
    private static final long RETRY_MILLIS = 1000;

    private final Shard shard;
    private final ShardCalls calls;

    /** The missions that were loaded without their robot's declarations, and what they were loaded for. */
    private final Map<Mission, Target> undeclared = new HashMap<>();

    /** Those of them that are being loaded, or wait for another attempt. */
    private final Set<Mission> loading = new HashSet<>();

    Reloads(Shard shard, ShardCalls calls) {
        this.shard = shard;
        this.calls = calls;
    }

    void add(Mission mission, Programs.Recipe recipe) {
        Target target = recipe.target();
        if (mission.robot() != null
                && mission.stage() == MissionStage.QUEUED
                && recipe.dialect() != Dialect.RELEASE_0_1
                && target.mode() != Target.Mode.REAL_ROBOT
                && target.leaves().isEmpty()) {
            undeclared.put(mission, target);
        }
    }

    void remove(Mission mission) {
        undeclared.remove(mission);
        loading.remove(mission);
    }

    /**
     * Whether a mission whose turn it is may start. If not, its robot is told once it has been replaced or has failed.
     */
    boolean prepare(Mission mission) {
        Target target = undeclared.get(mission);
        if (loading.contains(mission)) {
            return false;
        }
        if (target == null || target.equals(offer(mission).target())) {
            return true;
        }
        loading.add(mission);
        load(mission, true);
        return false;
    }

    private void load(Mission mission, boolean firstAttempt) {
        if (!isWaiting(mission)) {
            return;
        }
        Loop loop = shard.context().loop();
        var unused = calls.loadFor(
                        mission.summary().robot(),
                        mission.recipe(),
                        mission.tree().program())
                .whenComplete((tree, failure) -> loop.execute(() -> loaded(mission, tree, failure, firstAttempt)));
    }

    private void loaded(
            Mission mission, ShardCalls.@Nullable LoadedTree tree, @Nullable Throwable failure, boolean firstAttempt) {
        if (!isWaiting(mission)) {
            return;
        }
        InvalidTreeException invalid = ExceptionUtils.throwableOfType(failure, InvalidTreeException.class);
        if (invalid != null) {
            Failure missing = offer(mission).missingLeaf(mission.tree().program());
            mission.commands().fail(missing != null ? missing : unfit(invalid));
        } else if (tree != null && shard.context().journal().isHealthy()) {
            replace(mission, tree);
        } else {
            if (failure != null && firstAttempt) {
                LOG.warn(
                        "Mission {} waits until its tree can be loaded for its robot: {}",
                        mission.id(),
                        ExceptionUtils.getRootCauseMessage(failure));
            }
            shard.context().loop().after(RETRY_MILLIS, () -> load(mission, false));
        }
    }

    private void replace(Mission mission, ShardCalls.LoadedTree tree) {
        RobotQueue robot = (RobotQueue) requireNonNull(mission.robot());
        if (!robot.canRun(tree.checked()) || tree.recipe().hash().equals(mission.recipe())) {
            // The robot was changed while the tree was being loaded.
            loading.remove(mission);
            robot.turnsMayChange();
            return;
        }
        TreeChange change;
        try {
            change = new TreeChange(mission.snapshot(), tree.match());
        } catch (Refusal noPlaceToGoOn) {
            mission.commands().fail(unfit(noPlaceToGoOn));
            return;
        }
        // It was admitted already. If a full service refused it now, no queue might ever move again.
        shard.missions().swap(mission, change, tree, mission.summary(), "reload", Hold.SERVICE);
    }

    /** False once it has been cancelled, moved or given another tree, or the shard has closed. */
    private boolean isWaiting(Mission mission) {
        return loading.contains(mission) && mission.stage() == MissionStage.QUEUED;
    }

    private static Capabilities offer(Mission mission) {
        return requireNonNull(mission.robot()).offer();
    }

    private static Failure unfit(RuntimeException cause) {
        return Failure.of(
                Failure.Kind.ROBOT, "The tree does not load for what the robot offers: " + cause.getMessage());
    }
}
