package dev.sortie.adapter.vda5050;

import dev.sortie.layout.Roadmap.Lane;
import dev.sortie.layout.Roadmap.RequiredAction;
import dev.sortie.layout.Roadmap.Waypoint;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Writes the body of an order in the words of the vehicle's version. */
final class OrderWriter {
    private static final Map<String, String> NAMES_OF_VERSION_3 = Map.of(
            "maxSpeed", "maximumSpeed",
            "maxHeight", "maximumMobileRobotHeight",
            "minHeight", "minimumLoadHandlingDeviceHeight");

    private final VehicleSettings settings;
    private final Itinerary itinerary;
    private final String parts;

    OrderWriter(VehicleSettings settings, Itinerary itinerary) {
        this.settings = settings;
        this.itinerary = itinerary;
        parts = OrderKey.partsOf(itinerary.key().action());
    }

    static Map<String, Object> action(String id, String type, String blockingType, Map<String, Object> parameters) {
        return Map.of(
                "actionId", id,
                "actionType", type,
                "blockingType", blockingType,
                "actionParameters",
                        parameters.entrySet().stream()
                                .map(parameter -> Map.of("key", parameter.getKey(), "value", parameter.getValue()))
                                .toList());
    }

    /** The nodes from {@code first} to {@code last}, of which those up to {@code lastReleased} are the base. */
    Map<String, Object> write(long updateId, int first, int lastReleased, int last) {
        return Map.of(
                "orderId", itinerary.key().orderId(),
                "orderUpdateId", updateId,
                "nodes",
                        IntStream.rangeClosed(first, last)
                                .mapToObj(i -> node(i, i <= lastReleased))
                                .toList(),
                "edges",
                        IntStream.range(first, last)
                                .mapToObj(i -> edge(i, i < lastReleased))
                                .toList());
    }

    private Map<String, Object> node(int index, boolean released) {
        Waypoint node = itinerary.nodes().get(index);
        Map<String, Object> written =
                element("nodeId", node.id(), itinerary.sequenceId(index), released, node.actions());
        String map = node.map().isEmpty() ? itinerary.map() : node.map();
        if (map.isEmpty()) {
            return written;
        }
        Map<String, Object> position = new LinkedHashMap<>(
                Map.of("x", node.spot().x(), "y", node.spot().y(), "mapId", map));
        Optional.ofNullable(node.theta()).ifPresent(theta -> position.put("theta", theta));
        double deviation = itinerary.deviation();
        if (index == 0 && deviation > 0) {
            position.put(
                    "allowedDeviationXY",
                    settings.isVersion3() ? Map.of("a", deviation, "b", deviation, "theta", 0) : deviation);
            if (settings.legacyNames()) {
                position.put("allowedDeviationXy", deviation);
            }
        }
        written.put("nodePosition", position);
        return written;
    }

    private Map<String, Object> edge(int index, boolean released) {
        Lane lane = itinerary.lanes().get(index);
        Map<String, Object> written =
                element("edgeId", lane.id(), itinerary.sequenceId(index) + 1, released, lane.actions());
        written.putAll(lane.limits());
        Optional.ofNullable(lane.trajectory()).ifPresent(curve -> written.put("trajectory", curve));
        if (!settings.isVersion3()) {
            written.put("startNodeId", lane.from());
            written.put("endNodeId", lane.to());
            return written;
        }
        NAMES_OF_VERSION_3.forEach((old, renamed) ->
                Optional.ofNullable(written.remove(old)).ifPresent(limit -> written.put(renamed, limit)));
        // The text of 3.0 has renamed this one, and its schema has not.
        Optional.ofNullable(written.get("maxRotationSpeed"))
                .ifPresent(limit -> written.put("maximumRotationSpeed", limit));
        if (written.remove("rotationAllowed") instanceof Boolean allowed && written.containsKey("orientation")) {
            written.put("reachOrientationBeforeEntering", !allowed);
        }
        return written;
    }

    private Map<String, Object> element(
            String idName, String id, long sequenceId, boolean released, List<RequiredAction> actions) {
        List<Map<String, Object>> written = new ArrayList<>();
        for (RequiredAction action : actions) {
            String actionId = itinerary.key().isDrive()
                    ? NodeActions.id(parts, sequenceId, id, action)
                    : itinerary.key().actionId();
            // Only 3.0 has SINGLE, which allows no other action. HARD is the one that keeps to that.
            String blockingType =
                    action.blockingType().equals("SINGLE") && !settings.isVersion3() ? "HARD" : action.blockingType();
            written.add(action(actionId, action.type(), blockingType, action.parameters()));
        }
        return new LinkedHashMap<>(
                Map.of(idName, id, "sequenceId", sequenceId, "released", released, "actions", written));
    }
}
