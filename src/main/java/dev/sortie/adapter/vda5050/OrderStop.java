package dev.sortie.adapter.vda5050;

import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Cancels one order, and tells when the vehicle has come to rest and no cancel is left that could hit the next order. */
final class OrderStop {
    static final String PREFIX = "sortie-cancel-";

    /** Some vehicles confirm a cancel and then begin the action after all, within one of their cycles. */
    static final long STANDSTILL_MILLIS = 500;

    private static final long RESEND_MILLIS = 2000;

    /** Each new id adds to the vehicle's list of actions, so after this many they come slowly. */
    private static final int QUICK_CANCELS = 10;

    private static final long SLOW_RESEND_MILLIS = 30_000;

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
    private final Set<String> earlierCancels;
    private Stage stage = Stage.UNSENT;
    private String id = "";
    private long sentAt;
    private int cancels;
    private String modeWhenSent = "";
    private @Nullable VehicleState firstAtRest;

    OrderStop(OrderKey key, VehicleSettings settings, Outbox outbox, VehicleState before) {
        earlierCancels = cancelsIn(before).map(VehicleState.Task::id).collect(Collectors.toSet());
        this.key = key;
        this.settings = settings;
        this.outbox = outbox;
        prefix = PREFIX + StringUtils.substringAfter(OrderKey.partsOf(key.action()), '-');
    }

    /** Takes over a cancel that was sent over an earlier connection, if the state shows one. */
    void adopt(VehicleState state, long now) {
        cancelsIn(state)
                .filter(task -> task.id().startsWith(prefix) || isRunning(task))
                .forEach(task -> follow(task, state, now));
    }

    /** Whether somebody else has just cancelled the order. That cancel is then followed like one's own. */
    boolean noticeOthers(VehicleState state, long now) {
        if (wasSent()) {
            return false;
        }
        cancelsIn(state)
                .filter(task -> !earlierCancels.contains(task.id()) || isRunning(task))
                .forEach(task -> follow(task, state, now));
        return wasSent();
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
    void sendCancelIfDue(VehicleState state, long now) {
        // A vehicle that ignored or refused the cancel in one mode may drive on in the next.
        boolean newMode = !state.operatingMode().equals(modeWhenSent);
        long pause = stage == Stage.OVER && cancels >= QUICK_CANCELS ? SLOW_RESEND_MILLIS : RESEND_MILLIS;
        boolean hadNoEffect =
                (stage == Stage.SENT || stage == Stage.OVER) && (newMode || state.receivedAt() - sentAt >= pause);
        if (stage == Stage.UNSENT || hadNoEffect) {
            cancels = newMode ? 0 : cancels;
            if (stage != Stage.SENT) {
                id = outbox.freshId(prefix);
                cancels++;
            }
            stage = Stage.SENT;
            sentAt = now;
            modeWhenSent = state.operatingMode();
            outbox.instant(
                    id, Outbox.CANCEL_ORDER, settings.isVersion3() ? Map.of("orderId", key.orderId()) : Map.of());
        }
    }

    void notAtRest() {
        firstAtRest = null;
    }

    /** Call it while the state shows nothing left to do. Some vehicles never say that they drive, so pose and velocity count. */
    boolean isAtRest(VehicleState state, long now) {
        if (state.isAutomatic() && state.hasVelocity()) {
            notAtRest();
            return false;
        }
        if (firstAtRest == null || (state.isAutomatic() && state.hasMovedSince(firstAtRest))) {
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

    private void follow(VehicleState.Task cancel, VehicleState state, long now) {
        id = cancel.id();
        stage = Stage.SENT;
        sentAt = now;
        modeWhenSent = state.operatingMode();
    }

    private static boolean isRunning(VehicleState.Task task) {
        return !task.hasEnded() && !task.status().equals("WAITING");
    }

    private static Stream<VehicleState.Task> cancelsIn(VehicleState state) {
        return state.actions().stream()
                .filter(task ->
                        task.type().equals(Outbox.CANCEL_ORDER) || task.id().startsWith(PREFIX));
    }
}
