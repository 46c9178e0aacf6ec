package dev.sortie.adapter.vda5050;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.layout.RouteFinder;
import dev.sortie.robot.Report.ActionState;
import dev.sortie.robot.Report.ActionStatus;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows one order through the vehicle's states. The standard has no result for an order, so this works one out. */
final class OrderRun {
    final OrderKey key;

    private final OrderStop stop;
    private final String parts;
    private final List<VehicleError> earlierErrors;
    private @Nullable BaseRelease release;
    private VehicleState.@Nullable Task action;
    private @Nullable String failure;
    private boolean canceled;

    /** {@code release} is null for an order that an earlier connection began. */
    OrderRun(
            OrderKey key,
            VehicleSettings settings,
            Outbox outbox,
            List<VehicleError> earlierErrors,
            @Nullable BaseRelease release) {
        this.key = key;
        this.earlierErrors = earlierErrors;
        this.release = release;
        stop = new OrderStop(key, settings, outbox);
        parts = OrderKey.partsOf(key.action());
    }

    /**
     * Meets an order of an earlier connection. Returns its result if it is over. One that was broken off counts as
     * cancelled, since an operator may have stopped it, and a failure would let its tree move the vehicle again.
     */
    @Nullable
    ActionStatus adopt(VehicleState state, long now) {
        stop.adopt(state, now);
        stop.observe(state);
        canceled = stop.wasSent();
        action = state.action(key.actionId());
        if (hasWork(state) || isMoving(state) || (stop.wasSent() && !stop.wasCarriedOut())) {
            return null;
        }
        return isDone(state) ? success() : status(ActionState.CANCELED, whyUnfinished(state));
    }

    void cancel() {
        canceled = true;
    }

    boolean isCanceled() {
        return canceled;
    }

    void fail(String reason) {
        if (failure == null && !canceled) {
            failure = reason;
        }
    }

    boolean isSettling() {
        return stop.isSettling();
    }

    /** The edge from which the rest of an adopted order has to be planned, or null. */
    VehicleState.@Nullable Element unplannedFrom(VehicleState state) {
        return release != null || canceled || failure != null
                ? null
                : state.edges().stream()
                        .filter(edge -> !edge.released())
                        .min(Comparator.comparingLong(VehicleState.Element::sequenceId))
                        .orElse(null);
    }

    void goOnWith(BaseRelease rest) {
        release = rest;
    }

    boolean hasWork(VehicleState state) {
        return state.hasRouteLeft() || ownActions(state).anyMatch(task -> !task.hasEnded());
    }

    /** Sends what is due and returns the action's status, or null if the vehicle has lost the order. */
    @Nullable
    ActionStatus review(VehicleState state, long now, boolean mayRelease) {
        boolean shown = state.orderId().equals(key.orderId());
        if (!shown && !state.orderId().isEmpty()) {
            return null;
        }
        stop.observe(state);
        action = Optional.ofNullable(state.action(key.actionId())).orElse(action);
        boolean working = hasWork(state);
        if (working && shown) {
            steer(state, now, mayRelease);
        }
        if (working || isMoving(state)) {
            stop.notAtRest();
            return running(state);
        }
        boolean done = isDone(state);
        if (!(done && !stop.wasSent()) && !stop.isAtRest(state, now)) {
            return running(state);
        }
        if (done) {
            return success();
        }
        if (!shown && !stop.wasCarriedOut() && (action == null || !action.hasEnded())) {
            return null;
        }
        return canceled && failure == null
                ? status(ActionState.CANCELED, "")
                : status(ActionState.FAILED, requireNonNullElse(failure, whyUnfinished(state)));
    }

    private void steer(VehicleState state, long now, boolean mayRelease) {
        boolean cleared = !state.isAutomatic() && !state.operatingMode().equals("INTERVENED");
        if (cleared
                || ownActions(state).anyMatch(VehicleState.Task::hasFailed)
                || state.errorsNotIn(earlierErrors).stream().anyMatch(VehicleError::endsOrder)) {
            fail(whyUnfinished(state));
        }
        if (!canceled
                && failure == null
                && mayRelease
                && state.isAutomatic()
                && release != null
                && !release.review(state, now)) {
            fail(VehicleError.explain(
                    "the vehicle does not take the next part of its route", state.errorsNotIn(earlierErrors)));
        }
        if (canceled || failure != null) {
            stop.insist(state, now);
        }
    }

    private boolean isDone(VehicleState state) {
        if (!key.isDrive()) {
            return action != null && action.isFinished();
        }
        // Until a vehicle sets off, it shows the last node of the order before, which may be this order's goal.
        boolean brokenOff = canceled
                || failure != null
                || !state.isAutomatic()
                || state.orderId().isEmpty();
        VehicleState.Pose pose = state.position();
        boolean elsewhere = brokenOff
                && release != null
                && pose != null
                && pose.spot().distanceTo(release.goal()) > RouteFinder.NEAR_METRES;
        return key.isReachedIn(state) && !elsewhere && ownActions(state).allMatch(VehicleState.Task::isFinished);
    }

    /** What a person drives by hand is not the order's motion. */
    private static boolean isMoving(VehicleState state) {
        return state.driving() && state.isAutomatic();
    }

    private Stream<VehicleState.Task> ownActions(VehicleState state) {
        return state.actions().stream()
                .filter(task -> task.id().equals(key.actionId()) || task.id().startsWith(parts));
    }

    private String whyUnfinished(VehicleState state) {
        String cause = Stream.concat(ownActions(state), Stream.ofNullable(action))
                .filter(VehicleState.Task::hasFailed)
                .map(InstantRun::failure)
                .findFirst()
                .orElse(key.isDrive() ? "the vehicle stopped before its goal" : "the vehicle dropped the order");
        return VehicleError.explain(requireNonNullElse(state.whyDeaf(), cause), state.errorsNotIn(earlierErrors));
    }

    private ActionStatus running(VehicleState state) {
        Double progress = key.lastSequenceId() <= 2
                ? null
                : Double.valueOf(state.nodes().stream()
                        .mapToDouble(node -> Math.max(0, node.sequenceId() - 2) / (double) key.lastSequenceId())
                        .min()
                        .orElse(Math.min(1, state.lastNodeSequenceId() / (double) key.lastSequenceId())));
        return new ActionStatus(key.action(), ActionState.RUNNING, progress, Map.of(), state.whyHeld());
    }

    private ActionStatus success() {
        return action == null ? status(ActionState.SUCCEEDED, "") : InstantRun.success(key.action(), action);
    }

    private ActionStatus status(ActionState state, String message) {
        return ActionStatus.of(key.action(), state, message);
    }
}
