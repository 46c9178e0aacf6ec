package dev.sortie.shard;

import dev.sortie.executor.Loop;
import dev.sortie.model.Hold;
import dev.sortie.robot.RobotSpec;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The holds on one robot: its own, which are stored with it, and the fleet's. Belongs to the shard's loop. */
final class RobotHolds {
    private static final Logger LOG = LoggerFactory.getLogger(RobotHolds.class);

    private final Loop loop;
    private final RobotStateKeeper state;
    private final HoldPolicy policy;
    private List<Hold> fleet = List.of();
    private Holds current = Holds.NONE;

    RobotHolds(Loop loop, RobotStateKeeper state, HoldPolicy policy) {
        this.loop = loop;
        this.state = state;
        this.policy = policy;
    }

    Holds current() {
        return current;
    }

    List<Hold> own() {
        return state.holds();
    }

    boolean has(Hold.Kind kind) {
        return own().stream().anyMatch(hold -> hold.kind() == kind);
    }

    /** A repeat changes nothing. */
    void add(Hold.Kind kind, String reason, String by) {
        state.addHold(newHold(kind, reason, by));
        refresh();
    }

    /** Returns false if the robot's or the service's setting is to go on after a failure. */
    boolean holdAfterFailure(RobotSpec robot, String reason) {
        String choice = robot.afterFailure();
        boolean wanted = choice == null ? policy.afterFailure() : choice.equals("hold");
        if (wanted) {
            replace(Hold.Kind.FAILURE, reason);
        }
        return wanted;
    }

    /** For when {@link RestoreCheck} has found a mission that the store knows less of than the robot. */
    void holdAfterRestore(RobotSpec robot, String mission) {
        String reason = "The robot has done more of mission " + mission
                + " than the store knows, which must have been restored.";
        LOG.warn(
                "Robot {} is held. {} Check it, and then POST /fleet/resume or /robots/{id}/resume",
                robot.id(),
                reason);
        replace(Hold.Kind.OUTAGE, reason);
    }

    void lift(Predicate<Hold> which) {
        state.liftHolds(which);
        refresh();
    }

    void setFleet(List<Hold> holds) {
        fleet = holds;
        refresh();
    }

    /** To be called after the robot's stored state has been restored. */
    void refresh() {
        current = Holds.of(own(), fleet);
    }

    private void replace(Hold.Kind kind, String reason) {
        state.replaceHold(newHold(kind, reason, Hold.SERVICE));
        refresh();
    }

    private Hold newHold(Hold.Kind kind, String reason, String by) {
        return new Hold(kind, reason, by, Instant.ofEpochMilli(loop.time().wallMillis()));
    }
}
