package dev.sortie.adapter.vda5050;

import dev.sortie.layout.Spot;
import java.util.Map;

/**
 * Releases a route a few nodes at a time. Vehicles know no heartbeat, so this is what stops one when Sortie is gone: it
 * drives to the end of its base and waits.
 */
final class BaseRelease {
    private static final int HORIZON_NODES = 5;
    private static final long RESEND_MILLIS = 2000;
    private static final int MAX_SENDS = 5;

    private final Itinerary itinerary;
    private final VehicleProfile profile;
    private final OrderWriter writer;
    private final Outbox outbox;
    private Map<String, Object> update = Map.of();
    private long updateId;
    private long sentAt;
    private int sends;

    BaseRelease(Itinerary itinerary, VehicleProfile profile, Outbox outbox) {
        this.itinerary = itinerary;
        this.profile = profile;
        this.outbox = outbox;
        writer = new OrderWriter(profile.settings, itinerary);
    }

    Spot goal() {
        return itinerary.goal();
    }

    Map<String, Object> firstMessage() {
        return stretch(0, profile.settings.releaseNodes());
    }

    /** Sends an update if one is due. Returns false if the vehicle does not take it. */
    boolean review(VehicleState state, long now) {
        if (state.orderUpdateId() < updateId) {
            boolean lost = state.receivedAt() - sentAt >= RESEND_MILLIS;
            if (lost && sends < MAX_SENDS) {
                send(now);
            }
            return !lost || sentAt == now || sends < MAX_SENDS;
        }
        // The state's own lastNodeSequenceId may still be that of the order before.
        long passed = state.nodes().stream()
                .mapToLong(node -> node.sequenceId() - 2)
                .min()
                .orElse(state.lastNodeSequenceId());
        int baseEnd = itinerary.index(state.nodes().stream()
                .filter(VehicleState.Element::released)
                .mapToLong(VehicleState.Element::sequenceId)
                .max()
                .orElse(passed));
        long ahead = (long) profile.settings.releaseNodes() * (state.newBaseRequest() ? 2 : 1);
        int wanted = itinerary.index(Math.max(0, passed) + 2 * ahead);
        if (wanted > baseEnd && outbox.maySendOrder(now)) {
            updateId = state.orderUpdateId() + 1;
            update = stretch(baseEnd, wanted);
            sends = 0;
            send(now);
        }
        return true;
    }

    private void send(long now) {
        if (outbox.maySendOrder(now)) {
            sends++;
            sentAt = now;
            outbox.order(update, now);
        }
    }

    private Map<String, Object> stretch(int first, int wanted) {
        int last = (int)
                Math.min(itinerary.lastIndex(), first + (profile.factsheet().maxNodes() - 1L));
        // Room is left for a horizon, without which the vehicle would take the order for finished at the base's end.
        int furthest = last == itinerary.lastIndex() ? last : Math.max(first + 1, last - 1);
        int baseEnd = Math.min(wanted, furthest);
        // The next update repeats this node with its actions, and some vehicles would then do those twice.
        while (baseEnd < furthest && !itinerary.nodes().get(baseEnd).actions().isEmpty()) {
            baseEnd++;
        }
        return writer.write(updateId, first, baseEnd, Math.min(last, baseEnd + HORIZON_NODES));
    }
}
