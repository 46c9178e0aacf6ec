package dev.sortie.adapter.vda5050;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.sortie.common.Refusal;
import dev.sortie.robot.Answer;
import dev.sortie.robot.Connection;
import dev.sortie.robot.Report.ActionState;
import dev.sortie.robot.Report.ActionStatus;
import dev.sortie.robot.Start;
import dev.sortie.script.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The actions of one vehicle over one connection: one order at a time, and instant actions beside it. */
final class VehicleActions {
    /** An order is planned from a state, and an action is denied by one, only if that is at most this old. */
    private static final long FRESH_MILLIS = 1000;

    private static final String NO_FRESH_STATE = "the vehicle has not answered a request for its state";
    private static final long REPLAN_MILLIS = 2000;

    /** Whoever holds the vehicle's latest state. */
    interface Host {
        VehicleState state();

        /** Something has changed that {@link #review} should see. */
        void changed();
    }

    /** One attempt to plan an action's order. */
    private record Plan(String action, VehicleState from, long deadline) {}

    private final VehicleProfile profile;
    private final Outbox outbox;
    private final Planner planner;
    private final Executor loop;
    private final LongSupplier clock;
    private final Host host;

    private final StartAnswers answers = new StartAnswers();
    private final InstantActions instants;
    private final Map<String, ActionStatus> running = new HashMap<>();
    private @Nullable Plan planning;
    private @Nullable OrderOffer offer;
    private @Nullable OrderRun order;
    private String lastEndedOrder = "";
    private boolean orderIsWanted;
    private long replanAt;
    private boolean lostOrder;

    VehicleActions(
            VehicleProfile profile, Outbox outbox, Planner planner, Executor loop, LongSupplier clock, Host host) {
        this.profile = profile;
        this.outbox = outbox;
        this.planner = planner;
        this.loop = loop;
        this.clock = clock;
        this.host = host;
        instants = new InstantActions(profile, outbox, answers);
        replanAt = clock.getAsLong();
    }

    boolean isActive() {
        return order != null || !instants.isEmpty();
    }

    /** Whether a start or a stop waits for the vehicle's next state. */
    boolean awaitsState() {
        return (order != null && order.isStopping()) || answers.anyOpen();
    }

    boolean isSettling() {
        return order != null && order.isSettling();
    }

    boolean hasInstantActions() {
        return !instants.isEmpty();
    }

    /** Whether the vehicle no longer shows something that it had accepted. */
    boolean hasLostWork() {
        return lostOrder || instants.hasLostOne();
    }

    CompletableFuture<Answer> start(Start start) {
        CompletableFuture<Answer> known = answers.find(start.id());
        if (known != null) {
            return known;
        }
        VehicleState state = host.state();
        DeclaredAction declared = profile.factsheet().actions().get(start.type());
        boolean drive = start.type().equals(Planner.DRIVE_TO) || start.type().equals(Planner.DRIVE_TO_STATION);
        if (declared == null && !drive) {
            return completedFuture(Answer.refused("the vehicle has not declared " + Values.describe(start.type())));
        }
        boolean needsOrder = declared == null || declared.needsOrder();
        if (needsOrder && (planning != null || (order != null && orderIsWanted))) {
            return completedFuture(
                    Answer.refused("a vehicle carries out one order at a time, and this one has another"));
        }
        String obstacle = needsOrder ? whyNoOrder(state) : state.whyNotAutomatic();
        if (obstacle != null || !isFresh(state)) {
            return completedFuture(Answer.retry(requireNonNullElse(obstacle, NO_FRESH_STATE)));
        }
        CompletableFuture<Answer> answer = new CompletableFuture<>();
        answers.remember(start.id(), answer);
        if (declared != null && !needsOrder) {
            instants.send(start, declared, state, clock.getAsLong());
        } else {
            Plan plan = new Plan(start.id(), state, clock.getAsLong() + Connection.DEADLINE.toMillis());
            planning = plan;
            var unused = planner.plan(start, state, profile.factsheet())
                    .whenCompleteAsync((itinerary, failure) -> planned(plan, itinerary, failure), loop);
        }
        return answer;
    }

    Answer cancel(String action) {
        if (planning != null && planning.action.equals(action)) {
            putOff(action, "it was cancelled");
        } else if (order != null && order.key.action().equals(action)) {
            order.cancel();
            return Answer.ACCEPTED;
        } else if (instants.contains(action)) {
            return Answer.ACCEPTED;
        }
        return isFresh(host.state()) ? Answer.UNKNOWN : Answer.retry("the vehicle's state is not known");
    }

    void proceed(String action) {
        orderIsWanted |= order != null && order.key.action().equals(action);
    }

    /** Nothing more may be sent, also not what is being planned. */
    void close() {
        planning = null;
        order = null;
    }

    /**
     * Sends what is due, and returns what has changed. The {@code first} review of a connection returns all of Sortie's
     * actions that the state shows, and none of anybody else's.
     */
    List<ActionStatus> review(VehicleState state, boolean first, boolean mayRelease) {
        long now = clock.getAsLong();
        putOffLatePlan();
        List<ActionStatus> statuses = new ArrayList<>();
        if (order == null) {
            adoptOrder(state, now);
        }
        instants.adopt(state, now, first, order == null ? null : order.key, statuses);
        if (order != null) {
            reviewOrder(order, state, now, mayRelease, statuses);
        }
        instants.review(state, statuses);
        // A running action is reported again only if its status has changed.
        statuses.removeIf(status -> status.equals(
                status.state() == ActionState.RUNNING
                        ? running.put(status.id(), status)
                        : running.remove(status.id())));
        return statuses;
    }

    private @Nullable String whyNoOrder(VehicleState state) {
        if (isActive()) {
            return "the vehicle is busy with another action";
        }
        return outbox.maySendOrder(clock.getAsLong())
                ? state.whyNotReady()
                : "the vehicle needs a pause between orders";
    }

    /** Whether the state is recent enough to act on. If it is not, a new one is asked for. */
    private boolean isFresh(VehicleState state) {
        long now = clock.getAsLong();
        boolean fresh = now - state.receivedAt() <= FRESH_MILLIS || !outbox.mayPoll(state);
        if (!fresh) {
            outbox.poll(now);
        }
        return fresh;
    }

    /** A start shows only for a short time that this replica still owns the vehicle, so a late plan is not sent. */
    private void putOffLatePlan() {
        if (planning != null && clock.getAsLong() >= planning.deadline) {
            putOff(planning.action, "its route was not planned in time");
        }
    }

    private void planned(Plan plan, @Nullable Itinerary itinerary, @Nullable Throwable failure) {
        putOffLatePlan();
        if (!plan.equals(planning)) {
            return;
        }
        String action = plan.action;
        VehicleState from = plan.from;
        planning = null;
        VehicleState state = host.state();
        String obstacle = whyNoOrder(state);
        String refusal = failure == null ? null : Planner.refusal(failure);
        if (refusal != null) {
            answers.give(action, Answer.refused(refusal));
        } else if (itinerary == null) {
            putOff(action, "the layout cannot be read now");
        } else if (obstacle != null
                || !state.lastNodeId().equals(from.lastNodeId())
                || !Objects.equals(state.loads(), from.loads())) {
            putOff(action, requireNonNullElse(obstacle, "the vehicle's state changed while its route was planned"));
        } else if (!isFresh(state)) {
            putOff(action, NO_FRESH_STATE);
        } else {
            publish(itinerary, state);
        }
    }

    private void publish(Itinerary itinerary, VehicleState state) {
        OrderKey key = itinerary.key();
        try {
            profile.factsheet().requireFit(key.orderId());
        } catch (Refusal e) {
            answers.refuse(key.action(), e);
            return;
        }
        BaseRelease release = new BaseRelease(itinerary, profile, outbox);
        order = new OrderRun(key, profile.settings, outbox, state, release);
        orderIsWanted = true;
        offer = new OrderOffer(key, release.firstMessage(), outbox, state, clock.getAsLong());
    }

    private void reviewOrder(
            OrderRun run, VehicleState state, long now, boolean mayRelease, List<ActionStatus> statuses) {
        if (offer != null) {
            Answer answer = offer.review(state, now, run.isCanceled());
            if (answer == null) {
                return;
            }
            offer = null;
            answers.give(run.key.action(), answer);
            if (answer.kind() != Answer.Kind.ACCEPTED) {
                order = null;
                return;
            }
        }
        ActionStatus status = run.review(state, now, mayRelease && orderIsWanted);
        lostOrder |= status == null;
        if (status != null) {
            statuses.add(status);
            if (status.state() != ActionState.RUNNING) {
                lastEndedOrder = run.key.orderId();
                order = null;
            } else if (orderIsWanted && now >= replanAt) {
                planRest(run, state);
            }
        }
    }

    private void planRest(OrderRun run, VehicleState state) {
        VehicleState.Element edge = run.unplannedFrom(state);
        if (edge == null) {
            return;
        }
        replanAt = Outbox.NEVER;
        var unused = planner.resume(run.key, edge, state, profile.factsheet())
                .whenCompleteAsync(
                        (rest, failure) -> {
                            replanAt = clock.getAsLong() + REPLAN_MILLIS;
                            String refusal = failure == null ? null : Planner.refusal(failure);
                            if (refusal != null) {
                                run.fail("the order cannot be picked up again: " + refusal);
                            } else if (failure == null) {
                                run.goOnWith(new BaseRelease(rest, profile, outbox));
                            }
                            host.changed();
                        },
                        loop);
    }

    /** An order of Sortie's that this connection did not send, or one that turns up after it was given up. */
    private void adoptOrder(VehicleState state, long now) {
        boolean endedHere = state.orderId().equals(lastEndedOrder);
        OrderKey key = OrderKey.parse(state.orderId());
        if (key == null) {
            return;
        }
        OrderRun run = new OrderRun(key, profile.settings, outbox, state, null);
        if (endedHere && !run.hasWork(state)) {
            return;
        }
        if (answers.find(key.action()) == null) {
            answers.remember(key.action(), completedFuture(Answer.ACCEPTED));
        }
        run.adopt(state, now);
        order = run;
        orderIsWanted = false;
        if (endedHere) {
            // Its end has been reported, so nobody else will stop it.
            run.cancel();
        }
    }

    private void putOff(String action, String reason) {
        planning = null;
        answers.putOff(action, reason);
    }
}
