package dev.sortie.adapter.vda5050;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sortie.common.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.apache.commons.lang3.RandomStringUtils;

/** Sends one vehicle's messages, and knows whether it has answered the last request for its state. */
final class Outbox {
    static final String INSTANT_ACTIONS = "instantActions";
    static final String CANCEL_ORDER = "cancelOrder";
    static final long NEVER = Long.MAX_VALUE;

    private static final String REQUEST_PREFIX = "sortie-request-";

    /** With this many in its state, a vehicle is not asked even to confirm a stop. */
    private static final int MOST_LISTED_REQUESTS = 1000;

    private static final Set<String> HOUSEKEEPING = Set.of("stateRequest", "factsheetRequest", "clearInstantActions");

    private final VehicleProfile profile;
    private final VehicleSettings settings;
    private final BiConsumer<String, String> publish;
    private final String unique = RandomStringUtils.insecure().nextAlphanumeric(6);
    private long ids;
    private long lastOrderAt = NEVER;
    private long unansweredSince = NEVER;

    /** {@code publish} takes a topic and a message. */
    Outbox(VehicleProfile profile, BiConsumer<String, String> publish) {
        this.profile = profile;
        this.publish = publish;
        settings = profile.settings;
    }

    /** Whether it is a request, or a cancel that the vehicle has not begun, and so nothing that the vehicle is busy with. */
    static boolean isHousekeeping(VehicleState.Task task) {
        return task.id().startsWith(REQUEST_PREFIX)
                || HOUSEKEEPING.contains(task.type())
                || (task.status().equals("WAITING")
                        && (task.type().equals(CANCEL_ORDER) || task.id().startsWith(OrderStop.PREFIX)));
    }

    static long listedRequests(VehicleState state) {
        return state.actions().stream()
                .filter(task -> task.id().startsWith(REQUEST_PREFIX))
                .count();
    }

    /** An id that no other connection has used. */
    String freshId(String prefix) {
        return prefix + unique + "-" + ++ids;
    }

    boolean maySendOrder(long now) {
        return lastOrderAt == NEVER || now - lastOrderAt >= profile.factsheet().orderIntervalMillis();
    }

    void order(Map<String, Object> body, long now) {
        lastOrderAt = now;
        send("order", profile.ordersSent, body);
    }

    /** Returns the message's header id. It never blocks other actions, since that would hold up a cancel. */
    @CanIgnoreReturnValue
    long instant(String id, String type, Map<String, Object> parameters) {
        Map<String, Object> action = new LinkedHashMap<>(OrderWriter.action(id, type, "NONE", parameters));
        if (settings.legacyNames()) {
            // The schema of 2.0.0 requires this in place of the standard's actionType.
            action.put("actionName", type);
        }
        List<Object> actions = List.of(action);
        return send(
                INSTANT_ACTIONS,
                profile.instantMessagesSent,
                settings.legacyNames()
                        ? Map.of("actions", actions, INSTANT_ACTIONS, actions)
                        : Map.of("actions", actions));
    }

    @CanIgnoreReturnValue
    long request(String type) {
        return instant(freshId(REQUEST_PREFIX), type, Map.of());
    }

    /** The standard forbids instant actions while a person is in control. */
    boolean mayPoll(VehicleState state) {
        return settings.pollMillis() > 0 && state.isAutomatic() && listedRequests(state) < MOST_LISTED_REQUESTS;
    }

    /** Asks for a state, unless an earlier request is still open. */
    void poll(long now) {
        if (unansweredSince == NEVER) {
            unansweredSince = now;
            request("stateRequest");
        }
    }

    void stateArrived() {
        unansweredSince = NEVER;
    }

    long unansweredMillis(long now) {
        return unansweredSince == NEVER ? 0 : now - unansweredSince;
    }

    @CanIgnoreReturnValue
    private long send(String topic, AtomicLong sent, Map<String, Object> body) {
        long headerId = sent.getAndIncrement() & 0xffffffffL;
        Map<String, Object> message = new LinkedHashMap<>();
        message.put("headerId", headerId);
        message.put("timestamp", Instant.now().truncatedTo(ChronoUnit.MILLIS).toString());
        message.put("version", settings.version());
        message.put("manufacturer", settings.manufacturer());
        message.put("serialNumber", settings.serialNumber());
        message.putAll(body);
        publish.accept(settings.topicRoot() + "/" + topic, Json.write(message));
        return headerId;
    }
}
