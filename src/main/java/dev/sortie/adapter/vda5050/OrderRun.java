package dev.sortie.adapter.vda5050;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.layout.RouteFinder;
import dev.sortie.robot.Report.ActionState;
import dev.sortie.robot.Report.ActionStatus;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Follows one order through the vehicle's states. The standard has no result for an order, so this works one out. */
final class OrderRun {
    final OrderKey key;

    private final OrderStop stop;
    private final OrderActions actions;
    private final List<VehicleError> earlierErrors;
    private @Nullable BaseRelease release;
    private @Nullable String failure;
    private boolean canceled;
    private String whyCanceled = "";
    private boolean hadHorizon;

    /** Whether every state has shown the goal as the last node, which may then be left over from the order before. */
    private boolean alwaysAtGoal;

    /**
     * @param before the state from which the order is sent, or in which it is found
     * @param release null for an order that an earlier connection began
     */
    OrderRun(
            OrderKey key, VehicleSettings settings, Outbox outbox, VehicleState before, @Nullable BaseRelease release) {
        this.key = key;
        this.release = release;
        earlierErrors = release == null ? List.of() : before.errors();
        stop = new OrderStop(key, settings, outbox, before);
        actions = new OrderActions(key);
        alwaysAtGoal = key.isReachedIn(before);
    }

    /**
     * Takes over an order of an earlier connection. One that was broken off counts as cancelled, since an operator may have
     * stopped it, and a failure would let its tree move the vehicle again.
     */
    void adopt(VehicleState state, long now) {
        stop.adopt(state, now);
        actions.observe(state, stop.wasSent());
        canceled = stop.wasSent() || !hasWork(state);
        whyCanceled = hasWork(state) ? "" : whyUnfinished(state);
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

    boolean isStopping() {
        return canceled || failure != null || isSettling();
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
        return state.hasRouteLeft() || actions.shownIn(state).anyMatch(task -> !task.hasEnded());
    }

    /** Sends what is due and returns the action's status, or null if the vehicle has lost the order. */
    @Nullable
    ActionStatus review(VehicleState state, long now, boolean mayRelease) {
        boolean shown = state.orderId().equals(key.orderId());
        if (!shown && !state.orderId().isEmpty()) {
            return null;
        }
        alwaysAtGoal &= key.isReachedIn(state);
        boolean canceledByOther = stop.noticeOthers(state, now);
        stop.observe(state);
        actions.observe(state, stop.wasSent());
        if (canceledByOther) {
            fail("somebody else cancelled the order");
        }
        boolean working = hasWork(state);
        if (working && shown) {
            releaseOrCancel(state, now, mayRelease);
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
        VehicleState.Task action = actions.main();
        if (!shown && !stop.wasCarriedOut() && (action == null || !action.hasEnded())) {
            return null;
        }
        return canceled && failure == null
                ? status(ActionState.CANCELED, whyCanceled)
                : status(ActionState.FAILED, requireNonNullElse(failure, whyUnfinished(state)));
    }

    private void releaseOrCancel(VehicleState state, long now, boolean mayRelease) {
        boolean cleared = !state.isAutomatic() && !state.operatingMode().equals("INTERVENED");
        if (cleared
                || actions.firstFailed().isPresent()
                || state.errorsNotIn(earlierErrors).stream().anyMatch(VehicleError::endsOrder)) {
            fail(whyUnfinished(state));
        }
        // A vehicle that drops its horizon may be braking for a cancel that its state does not show.
        boolean hasHorizon = state.nodes().stream().anyMatch(node -> !node.released());
        hadHorizon |= hasHorizon;
        if (!canceled
                && (hasHorizon || !hadHorizon)
                && failure == null
                && mayRelease
                && state.isAutomatic()
                && release != null
                && !release.review(state, now)) {
            fail(VehicleError.explain(
                    "the vehicle does not take the next part of its route", state.errorsNotIn(earlierErrors)));
        }
        if (canceled || failure != null) {
            stop.sendCancelIfDue(state, now);
        }
    }

    private boolean isDone(VehicleState state) {
        if (!key.isDrive()) {
            return actions.areAllFinished();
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
        boolean unproven = alwaysAtGoal && stop.wasSent() && key.actions() == 0;
        return key.isReachedIn(state) && !elsewhere && !unproven && actions.areAllFinished();
    }

    /** What a person drives by hand is not the order's motion. */
    private static boolean isMoving(VehicleState state) {
        return state.driving() && state.isAutomatic();
    }

    private String whyUnfinished(VehicleState state) {
        String otherwise = !key.isDrive()
                ? "the vehicle dropped the order"
                : key.isReachedIn(state) && !actions.areAllFinished()
                        ? "the vehicle has not shown all of the route's actions as finished"
                        : "the vehicle stopped before its goal";
        String cause =
                actions.firstFailed().map(VehicleState.Task::describeFailure).orElse(otherwise);
        return VehicleError.explain(
                requireNonNullElse(state.whyNotAutomatic(), cause), state.errorsNotIn(earlierErrors));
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
        VehicleState.Task action = actions.main();
        return action == null ? status(ActionState.SUCCEEDED, "") : action.asSuccessOf(key.action());
    }

    private ActionStatus status(ActionState state, String message) {
        return ActionStatus.of(key.action(), state, message);
    }
}
