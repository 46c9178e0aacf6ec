package dev.sortie.layout;

import static dev.sortie.layout.Lenient.field;
import static dev.sortie.layout.Lenient.flag;
import static dev.sortie.layout.Lenient.items;
import static dev.sortie.layout.Lenient.number;
import static dev.sortie.layout.Lenient.text;
import static java.util.Objects.requireNonNullElse;

import dev.sortie.common.Refusal;
import dev.sortie.layout.Roadmap.Lane;
import dev.sortie.layout.Roadmap.LaneEnd;
import dev.sortie.layout.Roadmap.LoadRule;
import dev.sortie.layout.Roadmap.RequiredAction;
import dev.sortie.layout.Roadmap.Waypoint;
import dev.sortie.memory.Work;
import dev.sortie.script.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads a LIF file. It forgives the spellings that tools write, and refuses whatever could send a vehicle wrong. */
public final class LifReader {
    private static final int MAX_VEHICLE_TYPES = 100;
    private static final Set<String> BLOCKING_TYPES = Set.of("NONE", "SOFT", "SINGLE", "HARD");

    private final Set<String> nodeIds = new HashSet<>();
    private final Set<String> edgeIds = new HashSet<>();
    private final Map<String, List<String>> stations = new TreeMap<>();
    private final Map<String, Roadmap> roadmaps = new TreeMap<>();
    private String place = "The file";

    private LifReader() {}

    /** Throws {@link Refusal} with the place and the cause. */
    public static PlantLayout read(String json) {
        Work.count(Lenient.heapToParse(json));
        JsonNode file;
        try {
            file = Lenient.parse(json);
        } catch (IllegalArgumentException e) {
            throw Refusal.invalid("The layout is not JSON: " + e.getMessage());
        }
        // The draft of LIF 2 puts layouts under origins.
        List<JsonNode> layouts = Stream.concat(Stream.of(file), items(file.path("origins")))
                .flatMap(parent -> items(parent.path("layouts")))
                .toList();
        LifReader reader = new LifReader();
        layouts.forEach(layout -> items(layout.path("nodes")).forEach(reader::readNode));
        if (reader.roadmaps.isEmpty()) {
            throw Refusal.invalid(
                    "This is no LIF file: it needs layouts, with nodes that have vehicleTypeNodeProperties.");
        }
        layouts.forEach(layout -> items(layout.path("edges")).forEach(reader::readEdge));
        layouts.forEach(layout -> items(layout.path("stations")).forEach(reader::readStation));
        return new PlantLayout(
                reader.nodeIds.size(), reader.edgeIds.size(), List.copyOf(reader.stations.keySet()), reader.roadmaps);
    }

    private void readNode(JsonNode node) {
        String id = enter("node", node, nodeIds);
        JsonNode position = node.path("nodePosition");
        Spot spot = new Spot(required(position, "x"), required(position, "y"));
        items(node.path("vehicleTypeNodeProperties")).forEach(properties -> {
            Double theta = angle(properties, "theta");
            roadmap(properties)
                    .nodes()
                    .put(id, new Waypoint(id, text(node, "mapId"), spot, theta, actions(properties)));
        });
    }

    private void readEdge(JsonNode edge) {
        String id = enter("edge", edge, edgeIds);
        String from = knownNode(text(edge, "startNodeId"));
        String to = knownNode(text(edge, "endNodeId"));
        items(edge.path("vehicleTypeEdgeProperties")).forEach(properties -> {
            Roadmap roadmap = roadmap(properties);
            if (roadmap.nodes().containsKey(from) && roadmap.nodes().containsKey(to)) {
                roadmap.leaving()
                        .computeIfAbsent(from, unused -> new ArrayList<>(2))
                        .add(lane(id, roadmap.node(from), roadmap.node(to), properties));
            }
        });
    }

    private void readStation(JsonNode station) {
        String id = enter("station", station, new HashSet<>());
        List<String> nodes = items(station.path("interactionNodeIds"))
                .map(node -> knownNode(node.asString("")))
                .toList();
        if (stations.put(id, nodes) != null) {
            throw refusal("its id is used twice");
        }
    }

    private Lane lane(String id, Waypoint from, Waypoint to, JsonNode properties) {
        Curve trajectory = trajectory(properties.path("trajectory"));
        List<Spot> course = Curve.course(trajectory, from.spot(), to.spot());
        double length = 0;
        for (int i = 1; i < course.size(); i++) {
            length += course.get(i - 1).distanceTo(course.get(i));
        }
        if (!Double.isFinite(length)) {
            throw refusal("its length cannot be worked out");
        }
        Map<String, Object> limits = new HashMap<>();
        for (String limit : List.of("maxSpeed", "maxRotationSpeed", "minHeight", "maxHeight")) {
            Optional.ofNullable(optional(properties, limit)).ifPresent(value -> limits.put(limit, value));
        }
        if (limits.get("maxSpeed") instanceof Double speed && speed <= 0) {
            throw refusal("no vehicle can pass it with a maxSpeed of " + speed + "; leave that out for no limit");
        }
        boolean global = text(properties, "orientationType").equalsIgnoreCase("GLOBAL");
        Double orientation = angle(properties, "vehicleOrientation");
        if (orientation != null) {
            limits.put("orientation", orientation);
            limits.put("orientationType", global ? "GLOBAL" : "TANGENTIAL");
        }
        if (properties.hasNonNull("rotationAllowed")) {
            limits.put("rotationAllowed", flag(properties, false, "rotationAllowed"));
        }
        double turned = requireNonNullElse(orientation, 0.0);
        boolean fixed = global && orientation != null;
        int last = course.size() - 1;
        return new Lane(
                id,
                from.id(),
                to.id(),
                length,
                end(
                        turned + (fixed ? 0 : course.get(0).headingTo(course.get(1))),
                        properties,
                        "rotationAtStartNodeAllowed"),
                end(
                        turned + (fixed ? 0 : course.get(last - 1).headingTo(course.get(last))),
                        properties,
                        "rotationAtEndNodeAllowed"),
                loadRule(field(properties, "loadRestriction")),
                Map.copyOf(limits),
                trajectory,
                actions(properties));
    }

    private static LaneEnd end(double heading, JsonNode properties, String rule) {
        String allowed = text(properties, rule).toUpperCase(Locale.ROOT);
        boolean both = allowed.isEmpty() || allowed.equals("BOTH");
        return new LaneEnd(heading, both || allowed.equals("CW"), both || allowed.equals("CCW"));
    }

    private static LoadRule loadRule(JsonNode rule) {
        return rule.isEmpty()
                ? LoadRule.ANY
                : new LoadRule(
                        flag(rule, false, "unloaded"),
                        flag(rule, false, "loaded"),
                        items(rule.path("loadSetNames"))
                                .map(name -> name.asString(""))
                                .collect(Collectors.toUnmodifiableSet()));
    }

    private @Nullable Curve trajectory(JsonNode curve) {
        List<Curve.ControlPoint> points = items(curve.path("controlPoints"))
                .map(point -> new Curve.ControlPoint(
                        required(point, "x"), required(point, "y"), requireNonNullElse(optional(point, "weight"), 1.0)))
                .toList();
        if (points.isEmpty()) {
            return null;
        }
        long degree = Lenient.whole(curve, 1, "degree");
        List<Double> knots = items(curve.path("knotVector"))
                .map(knot -> knot.asDouble(Double.NaN))
                .toList();
        if (degree < 1
                || degree > Math.min(Curve.MAX_DEGREE, points.size() - 1)
                || knots.size() != points.size() + degree + 1
                || !knots.stream().allMatch(knot -> knot >= 0 && knot <= 1)
                || !knots.equals(knots.stream().sorted().toList())) {
            throw refusal(
                    "its trajectory needs a degree from 1 to " + Curve.MAX_DEGREE + ", more control points than that,"
                            + " and as many knots as points plus degree plus 1, rising from 0 to 1");
        }
        return new Curve((int) degree, knots, points);
    }

    private List<RequiredAction> actions(JsonNode properties) {
        List<RequiredAction> actions = new ArrayList<>();
        items(properties.path("actions"))
                .filter(action ->
                        text(action, "requirementType").equalsIgnoreCase("REQUIRED") || flag(action, false, "required"))
                .forEach(action -> actions.add(action(actions.size(), action)));
        return List.copyOf(actions);
    }

    private RequiredAction action(int index, JsonNode action) {
        String blocking = text(action, "blockingType").toUpperCase(Locale.ROOT);
        if (text(action, "actionType").isEmpty() || !BLOCKING_TYPES.contains(blocking)) {
            throw refusal("a required action needs an actionType, and a blockingType of NONE, SOFT or HARD");
        }
        Map<String, Object> parameters = new LinkedHashMap<>();
        items(action.path("actionParameters"))
                .forEach(parameter -> Optional.ofNullable(Lenient.plain(parameter.path("value")))
                        .ifPresent(value -> parameters.put(text(parameter, "key"), value)));
        return new RequiredAction(index, text(action, "actionType"), blocking, parameters);
    }

    private Roadmap roadmap(JsonNode properties) {
        String type = text(properties, "vehicleTypeId");
        if (type.isEmpty()) {
            throw refusal("its properties need a vehicleTypeId");
        }
        if (roadmaps.size() == MAX_VEHICLE_TYPES && !roadmaps.containsKey(type)) {
            throw refusal("a layout may name at most " + MAX_VEHICLE_TYPES + " types of vehicle");
        }
        return roadmaps.computeIfAbsent(
                type, unused -> new Roadmap(new LinkedHashMap<>(), new LinkedHashMap<>(), stations));
    }

    /** Makes an element the place that refusals name, and returns its id. */
    private String enter(String kind, JsonNode element, Set<String> ids) {
        String id = text(element, kind + "Id");
        if (id.isEmpty()) {
            throw Refusal.invalid("One " + kind + " has no " + kind + "Id.");
        }
        place = "The " + kind + " " + Values.describe(id);
        if (!ids.add(id)) {
            throw refusal("its id is used twice");
        }
        return id;
    }

    private String knownNode(String id) {
        if (!nodeIds.contains(id)) {
            throw refusal("there is no node " + Values.describe(id));
        }
        return id;
    }

    private @Nullable Double angle(JsonNode object, String name) {
        Double radians = optional(object, name);
        return radians == null ? null : Spot.normalize(radians);
    }

    private double required(JsonNode object, String name) {
        Double value = number(object, name);
        if (value == null) {
            throw refusal(name + " must be a number");
        }
        return value;
    }

    /** A limit that cannot be read is refused, since leaving it out would lift it. Python tools write "None" for none. */
    private @Nullable Double optional(JsonNode object, String name) {
        String written = text(object, name);
        return !field(object, name).isContainer() && (written.isEmpty() || written.equals("None"))
                ? null
                : Double.valueOf(required(object, name));
    }

    private Refusal refusal(String cause) {
        return Refusal.invalid(place + ": " + cause + ".");
    }
}
