package dev.sortie.adapter.vda5050;

import dev.sortie.robot.Answer;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An order from when it is published until the vehicle shows it, rejects it or is taken not to have got it. */
final class OrderOffer {
    private static final long RESEND_MILLIS = 2000;
    private static final long ANSWER_MILLIS = 10_000;
    private static final long ANSWER_IF_WITHDRAWN_MILLIS = 4000;

    /** An error that names no order may be about another, so the vehicle gets this long to show ours all the same. */
    private static final long UNNAMED_REJECTION_MILLIS = 1000;

    private final OrderKey key;
    private final Map<String, Object> message;
    private final Outbox outbox;
    private final VehicleState before;
    private final long firstSentAt;
    private long sentAt;
    private VehicleState latest;
    private boolean neverArrived = true;
    private long rejectedAt = Outbox.NEVER;
    private List<VehicleError> rejections = List.of();

    OrderOffer(OrderKey key, Map<String, Object> message, Outbox outbox, VehicleState before, long now) {
        this.key = key;
        this.message = message;
        this.outbox = outbox;
        this.before = before;
        latest = before;
        firstSentAt = now;
        sentAt = now;
        outbox.order(message, now);
    }

    /** The answer to the start, or null if there is none yet. */
    @Nullable
    Answer review(VehicleState state, long now, boolean withdrawn) {
        if (isShown(state)) {
            return Answer.ACCEPTED;
        }
        if (!state.equals(latest)) {
            // A switch to manual mode wipes an order that has arrived.
            neverArrived &= state.headerId() == latest.headerId() + 1
                    && state.orderId().equals(before.orderId())
                    && state.isAutomatic();
            latest = state;
        }
        List<VehicleError> news = state.errorsNotIn(before.errors());
        List<VehicleError> named = news.stream()
                .filter(error -> error.names(key.orderId()) || error.names(key.actionId()))
                .toList();
        if (!named.isEmpty()) {
            return Answer.refused(VehicleError.describe(named));
        }
        List<VehicleError> unnamed =
                news.stream().filter(VehicleError::rejectsSomeOrder).toList();
        if (!unnamed.isEmpty()) {
            rejectedAt = Math.min(rejectedAt, now);
            rejections = unnamed;
        }
        // Some vehicles show a rejection in one state only.
        if (!rejections.isEmpty()) {
            return now - rejectedAt >= UNNAMED_REJECTION_MILLIS
                    ? Answer.refused(VehicleError.describe(rejections))
                    : null;
        }
        if (state.receivedAt() >= (withdrawn ? sentAt + ANSWER_IF_WITHDRAWN_MILLIS : firstSentAt + ANSWER_MILLIS)) {
            return Answer.refused(
                    VehicleError.explain("the vehicle neither accepted nor rejected the order", state.errors()));
        }
        // A vehicle runs a repeated order again once it has forgotten the first. Only an unbroken run of states without
        // the order shows that it never had it.
        if (!withdrawn
                && neverArrived
                && state.receivedAt() - sentAt >= RESEND_MILLIS
                && now - firstSentAt < ANSWER_MILLIS - 2 * RESEND_MILLIS
                && state.whyNotReady() == null
                && outbox.maySendOrder(now)) {
            sentAt = now;
            outbox.order(message, now);
        }
        return null;
    }

    /** A vehicle that clears the id of a finished order may be done before any state has shown it. */
    private boolean isShown(VehicleState state) {
        return state.orderId().equals(key.orderId())
                || (state.orderId().isEmpty()
                        && (state.action(key.actionId()) != null
                                || (key.isReachedIn(state) && !key.isReachedIn(before))));
    }
}
