package dev.sortie.mission.action;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.Interruptions;
import dev.sortie.engine.nodes.http.HttpRequest;
import dev.sortie.engine.nodes.http.RequestParts;
import dev.sortie.engine.nodes.http.ServiceNames;
import dev.sortie.executor.Timer;
import dev.sortie.gateway.CallResult;
import dev.sortie.gateway.CallSlots;
import dev.sortie.gateway.OutsideService;
import dev.sortie.gateway.ServiceClient;
import dev.sortie.mission.checkpoint.Checkpoint;
import dev.sortie.mission.checkpoint.Checkpoints;
import dev.sortie.model.MissionView;
import dev.sortie.robot.Report;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A call to an outside service. It is the only attempt of its run: a pause keeps it from being sent or lets it finish,
 * and never starts it over. So its id, the Idempotency-Key, stays the same.
 *
 * <p>It takes a slot first, is then stored as possibly sent, and leaves only after that commit. A checkpoint that calls
 * it unsent is therefore right, and the next owner may send it whatever its method.
 */
final class ServiceAttempt extends Attempt {
    private enum Stage {
        /** For its mission to run, or for a slot. */
        WAITING,
        /** It has a slot, and waits for its checkpoint. */
        COMMITTING,
        SENT,
        /** Its result is on the way to the mission. */
        ENDING,
        CLOSED
    }

    /**
     * After a longer wait this process may have been frozen and replaced, so it shows again that it owns the mission.
     */
    private static final long COMMIT_GOOD_FOR_MILLIS = 3000;

    private final OpenActions actions;
    private final ActionOwner mission;
    private final Checkpoints checkpoints;
    private final ServiceCalls calls;
    private final RequestParts request;
    private final @Nullable OutsideService service;

    private Stage stage = Stage.WAITING;

    /** An earlier process may have sent it. */
    private boolean inDoubt;

    private long commitAskedAt;
    private CallSlots.@Nullable Ticket ticket;
    private @Nullable Timer queueLimit;
    private ServiceClient.@Nullable Exchange exchange;

    ServiceAttempt(Spec spec, OpenActions actions, ActionOwner mission, Checkpoints checkpoints) {
        super(spec);
        this.actions = actions;
        this.mission = mission;
        this.checkpoints = checkpoints;
        calls = mission.serviceCalls();
        request = RequestParts.of(spec.inputs());
        service = calls.services.find(request.service());
    }

    @Override
    MissionView.Phase phase() {
        if (intent == Intent.HALT) {
            return MissionView.Phase.CANCELING;
        }
        return awaitsSending() ? MissionView.Phase.STARTING : MissionView.Phase.RUNNING;
    }

    @Override
    void begin() {
        review();
    }

    @Override
    void restore(Checkpoint.OpenAction stored) {
        inDoubt = !Boolean.TRUE.equals(stored.unsent());
    }

    /** A clean-up must not overtake a call that changes something, so that one is waited for. Any other is dropped. */
    @Override
    boolean cancel() {
        Interruptions interruptions = mission.tree().interruptionState();
        if (stage == Stage.SENT && !request.isSafe() && interruptions != null && interruptions.awaitsStops()) {
            return false;
        }
        close();
        return true;
    }

    @Override
    boolean stopsForPause() {
        return false;
    }

    @Override
    void abandon() {
        close();
    }

    @Override
    void leave() {
        if (stage == Stage.COMMITTING) {
            returnToWaiting();
        }
        release();
        stage = stage == Stage.WAITING ? stage : Stage.CLOSED;
    }

    @Override
    Checkpoint.OpenAction toCheckpoint() {
        return toCheckpoint(false, null, null, "", null, null, stage == Stage.WAITING && !inDoubt);
    }

    @Override
    void review() {
        if (stage == Stage.SENT && intent == Intent.HALT && mission.isClosing()) {
            endSoon(CallResult.unknown("the mission ended before the answer came"));
        } else if (!awaitsSending()) {
            return;
        } else if (inDoubt && !isRepeatable()) {
            endSoon(CallResult.unknown(
                    "Sortie was restarted or handed the mission over during it, and does not repeat a "
                            + request.method() + " to a service that is not idempotent"));
        } else if (service == null) {
            endSoon(CallResult.refused("there is " + ServiceNames.unknown(request.service(), calls.services.names())));
        } else if (mission.isTreeRunning() && mission.tree().isTicked(node().id()) && !calls.isDraining()) {
            advance(service);
        } else {
            returnToWaiting();
        }
    }

    private void advance(OutsideService to) {
        if (ticket == null) {
            ticket = to.slots().take(() -> calls.loop.execute(this::granted));
        }
        if (!ticket.isGranted()) {
            limitQueueing(to);
        } else if (stage == Stage.WAITING) {
            commit();
        } else if (actions.mayStart(this)) {
            if (calls.loop.now() - commitAskedAt > COMMIT_GOOD_FOR_MILLIS) {
                commit();
            } else {
                send(to);
            }
        }
    }

    private void commit() {
        stage = Stage.COMMITTING;
        revision = checkpoints.request();
        commitAskedAt = calls.loop.now();
        stopQueueing();
    }

    private void granted() {
        // Without a ticket, it has given the slot up in the meantime.
        if (ticket != null) {
            review();
        }
    }

    private void limitQueueing(OutsideService to) {
        if (queueLimit == null) {
            queueLimit = Timer.of(calls.loop, () -> {
                stopQueueing();
                // While the store is down no call leaves, which is not the service's fault.
                if (!calls.journal.isHealthy() || requireNonNull(ticket).isGranted()) {
                    review();
                } else {
                    end(CallResult.refused(to.name() + " had its limit of "
                            + to.slots().capacity() + " calls under way for " + timeoutMs(to) + " ms"));
                }
            });
            queueLimit.fireAt(calls.loop.now() + timeoutMs(to));
        }
    }

    /** For while the mission is not running. Frees the slot, and has the call stored as unsent again. */
    private void returnToWaiting() {
        if (stage == Stage.COMMITTING) {
            stage = Stage.WAITING;
            checkpoints.request();
        }
        release();
    }

    private void send(OutsideService to) {
        stage = Stage.SENT;
        if (!isRepeatable()) {
            calls.sentUnrepeatable(this);
        }
        exchange = to.client()
                .send(
                        new ServiceClient.ServiceCall(
                                id(), request, timeoutMs(to), ((HttpRequest) node()).keepsResponse()),
                        result -> calls.loop.execute(() -> {
                            if (stage == Stage.SENT) {
                                calls.heardFrom(to, result);
                                end(result);
                            }
                        }));
    }

    /** Ends it in a later task, since the mission is in the middle of a step and cannot take a result now. */
    private void endSoon(CallResult result) {
        stage = Stage.ENDING;
        calls.loop.execute(() -> {
            if (stage == Stage.ENDING) {
                end(result);
            }
        });
    }

    private void end(CallResult result) {
        close();
        CallResult whole = inDoubt && result.status() == 0 && result.outcome() != CallResult.Outcome.UNKNOWN
                ? CallResult.unknown("Sortie was restarted or handed the mission over during it, and its repeat was "
                        + result.message())
                : result;
        if (service != null) {
            service.observer().callEnded(whole.outcome(), calls.loop.time().wallMillis() - startedAt());
        }
        actions.ended(
                this,
                new Report.ActionStatus(
                        id(),
                        whole.outcome() == CallResult.Outcome.SUCCEEDED
                                ? Report.ActionState.SUCCEEDED
                                : Report.ActionState.FAILED,
                        null,
                        Map.of(HttpRequest.STATUS, (double) whole.status(), HttpRequest.RESPONSE, whole.response()),
                        // The tree puts this into a sentence, and adds the full stop.
                        StringUtils.stripEnd(whole.message(), ".")));
    }

    private void close() {
        stage = Stage.CLOSED;
        release();
    }

    private void release() {
        stopQueueing();
        if (exchange != null) {
            exchange.close();
            exchange = null;
            calls.closed(this);
        }
        if (ticket != null) {
            ticket.release();
            ticket = null;
        }
    }

    private void stopQueueing() {
        if (queueLimit != null) {
            queueLimit.cancel();
            queueLimit = null;
        }
    }

    private boolean awaitsSending() {
        return stage == Stage.WAITING || stage == Stage.COMMITTING;
    }

    private boolean isRepeatable() {
        return request.isIdempotent() || (service != null && service.isIdempotent());
    }

    private long timeoutMs(OutsideService to) {
        return request.timeoutMs() > 0 ? request.timeoutMs() : to.timeoutMs();
    }
}
