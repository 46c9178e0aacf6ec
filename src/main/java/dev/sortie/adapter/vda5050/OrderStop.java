package dev.sortie.adapter.vda5050;

import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Cancels one order, and tells when the vehicle has come to rest and no cancel is left that could hit the next order. */
final class OrderStop {
    static final String PREFIX = "sortie-cancel-";

    /** Some vehicles confirm a cancel and then begin the action after all, within one of their cycles. */
    static final long STANDSTILL_MILLIS = 500;

    private static final double STANDSTILL_METRES = 0.05;
    private static final long RESEND_MILLIS = 2000;
    private static final int MAX_CANCELS = 10;

    /** After this long, a cancel that was never acknowledged is taken to be no longer on its way. */
    private static final long UNACKNOWLEDGED_MILLIS = 3000;

    private enum Stage {
        UNSENT,
        SENT,
        WAITING,
        RUNNING,
        OVER
    }

    private final OrderKey key;
    private final VehicleSettings settings;
    private final Outbox outbox;
    private final String prefix;
    private Stage stage = Stage.UNSENT;
    private String id = "";
    private long sentAt;
    private int cancels;
    private @Nullable VehicleState firstAtRest;

    OrderStop(OrderKey key, VehicleSettings settings, Outbox outbox) {
        this.key = key;
        this.settings = settings;
        this.outbox = outbox;
        prefix = PREFIX + StringUtils.substringAfter(OrderKey.partsOf(key.action()), '-');
    }

    /** Takes over a cancel that was sent over an earlier connection, if the state shows one. */
    void adopt(VehicleState state, long now) {
        state.actions().stream().filter(task -> task.id().startsWith(prefix)).forEach(task -> {
            id = task.id();
            stage = Stage.SENT;
            sentAt = now;
        });
    }

    boolean wasSent() {
        return stage != Stage.UNSENT;
    }

    boolean wasCarriedOut() {
        return stage == Stage.OVER;
    }

    boolean isSettling() {
        return firstAtRest != null;
    }

    void observe(VehicleState state) {
        if (stage == Stage.UNSENT || stage == Stage.OVER) {
            return;
        }
        VehicleState.Task task = state.action(id);
        if (task != null) {
            stage = task.hasEnded() ? Stage.OVER : task.status().equals("WAITING") ? Stage.WAITING : Stage.RUNNING;
        } else if (stage != Stage.SENT || state.errors().stream().anyMatch(error -> error.names(id))) {
            // Its result has expired, or the vehicle has refused it with an error alone.
            stage = Stage.OVER;
        }
    }

    /** Call it only while the state shows the order at work: with no order, a cancel may wait and hit the next one. */
    void insist(VehicleState state, long now) {
        // Each new id adds to the vehicle's list of actions, so those are counted. A repeat under the same id is not.
        boolean repeatable = stage == Stage.SENT || (stage == Stage.OVER && cancels < MAX_CANCELS);
        if (stage == Stage.UNSENT || (repeatable && state.receivedAt() - sentAt >= RESEND_MILLIS)) {
            if (stage != Stage.SENT) {
                id = outbox.freshId(prefix);
                cancels++;
            }
            stage = Stage.SENT;
            sentAt = now;
            outbox.instant(
                    id, Outbox.CANCEL_ORDER, settings.isVersion3() ? Map.of("orderId", key.orderId()) : Map.of());
        }
    }

    void notAtRest() {
        firstAtRest = null;
    }

    /** Call it while the state shows nothing left to do. Some vehicles never say that they drive, so the position counts. */
    boolean isAtRest(VehicleState state, long now) {
        if (firstAtRest == null || (state.isAutomatic() && hasMoved(firstAtRest, state))) {
            firstAtRest = state;
        }
        // A vehicle that cannot be asked reports each change by itself, so its silence shows that nothing has changed.
        long seenUntil = outbox.mayPoll(state) ? state.receivedAt() : now;
        boolean noCancelLeft = switch (stage) {
            case UNSENT, OVER -> true;
            case SENT, WAITING -> seenUntil - sentAt >= UNACKNOWLEDGED_MILLIS;
            case RUNNING -> false;
        };
        return noCancelLeft && seenUntil - firstAtRest.receivedAt() >= STANDSTILL_MILLIS;
    }

    private static boolean hasMoved(VehicleState from, VehicleState to) {
        VehicleState.Pose before = from.position();
        VehicleState.Pose after = to.position();
        return before != null && after != null && before.spot().distanceTo(after.spot()) > STANDSTILL_METRES;
    }
}
