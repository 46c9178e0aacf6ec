package dev.sortie.adapter.vda5050;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.common.Json;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What an order's id says: which of Sortie's actions it is, and where it ends. A vehicle repeats the id in every state,
 * so a restarted Sortie can tell from the state alone whether the order was carried out.
 *
 * @param goal a hash of the last node's id, or empty for an order that is one action on the spot
 * @param actions how many actions a drive holds
 */
record OrderKey(String action, long lastSequenceId, String goal, int actions) {
    /** Begins the id of every order and action that stands for an action of a mission. */
    static final String PREFIX = "sortie.";

    private static final int HASH_LENGTH = 10;
    private static final Pattern ORDER_ID = Pattern.compile(
            "sortie\\.(.+)\\.(\\d{1,9})(?:-([0-9a-f]{" + HASH_LENGTH + "})(?:-([1-9]\\d{0,8}))?)?", Pattern.DOTALL);

    static OrderKey toNode(String action, long sequenceId, String node) {
        return new OrderKey(action, sequenceId, hash(node), 0);
    }

    static OrderKey onTheSpot(String action) {
        return new OrderKey(action, 0, "", 0);
    }

    /** Null if the order is somebody else's. */
    static @Nullable OrderKey parse(String orderId) {
        Matcher parts = ORDER_ID.matcher(orderId);
        return parts.matches()
                ? new OrderKey(
                        parts.group(1),
                        Long.parseLong(parts.group(2)),
                        requireNonNullElse(parts.group(3), ""),
                        Integer.parseInt(requireNonNullElse(parts.group(4), "0")))
                : null;
    }

    /** Begins the ids of the nodes, edges and further actions that an action needs. */
    static String partsOf(String action) {
        return "sortie-" + hash(action) + "-";
    }

    OrderKey withActions(int count) {
        return isDrive() ? new OrderKey(action, lastSequenceId, goal, count) : this;
    }

    String orderId() {
        return actionId() + "." + lastSequenceId + (isDrive() ? "-" + goal : "") + (actions > 0 ? "-" + actions : "");
    }

    String actionId() {
        return PREFIX + action;
    }

    boolean isDrive() {
        return !goal.isEmpty();
    }

    boolean endsAt(String node) {
        return goal.equals(hash(node));
    }

    boolean isReachedIn(VehicleState state) {
        return isDrive() && state.lastNodeSequenceId() == lastSequenceId && endsAt(state.lastNodeId());
    }

    private static String hash(String text) {
        return Json.hash(text).substring(0, HASH_LENGTH);
    }
}
