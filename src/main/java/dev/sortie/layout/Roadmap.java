package dev.sortie.layout;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The part of a layout that one type of vehicle may use. It never changes, so any thread may read it. */
public record Roadmap(
        Map<String, Waypoint> nodes, Map<String, List<Lane>> leaving, Map<String, List<String>> stations) {
    /** An action that every order must include where it stands. {@code index} tells it from the others there. */
    public record RequiredAction(int index, String type, String blockingType, Map<String, Object> parameters) {
        public static boolean changeLoad(List<RequiredAction> actions) {
            return actions.stream().anyMatch(action -> action.type.equals("pick") || action.type.equals("drop"));
        }
    }

    /** A node. Its {@code map} is empty if the layout names none. */
    public record Waypoint(
            String id, String map, Spot spot, @Nullable Double theta, List<RequiredAction> actions) {
        public boolean isOn(String otherMap) {
            return map.isEmpty() || otherMap.isEmpty() || map.equals(otherMap);
        }
    }

    /** {@code loadSets} is empty if a loaded vehicle may carry any. */
    public record LoadRule(boolean unloaded, boolean loaded, Set<String> loadSets) {
        static final LoadRule ANY = new LoadRule(true, true, Set.of());

        /** For each load, the names of the sets that it belongs to. Null if the vehicle does not tell what it carries. */
        boolean allows(@Nullable List<Set<String>> loads) {
            if (loads == null) {
                return unloaded && loaded && loadSets.isEmpty();
            }
            return loads.isEmpty()
                    ? unloaded
                    : loaded
                            && (loadSets.isEmpty()
                                    || loads.stream().noneMatch(sets -> Collections.disjoint(sets, loadSets)));
        }
    }

    /** Where a vehicle faces at one end of an edge, and whether it may turn there, clockwise or counter-clockwise. */
    public record LaneEnd(double heading, boolean clockwise, boolean counterClockwise) {
        private static final double STRAIGHT_RADIANS = 0.2;

        boolean leadsInto(LaneEnd next) {
            return (clockwise && next.clockwise)
                    || (counterClockwise && next.counterClockwise)
                    || aligned(heading, next.heading);
        }

        static boolean aligned(double heading, double other) {
            return Math.abs(Spot.normalize(other - heading)) <= STRAIGHT_RADIANS;
        }
    }

    /**
     * A directed edge.
     *
     * @param limits what an order passes on to the vehicle, under the names of VDA 5050 2
     */
    public record Lane(
            String id,
            String from,
            String to,
            double length,
            LaneEnd entry,
            LaneEnd exit,
            LoadRule loads,
            Map<String, Object> limits,
            @Nullable Curve trajectory,
            List<RequiredAction> actions) {
        /** An edge outside any layout, on which the vehicle finds its own way. */
        public static Lane between(String id, Waypoint from, Waypoint to, Map<String, Object> limits) {
            LaneEnd free = new LaneEnd(0, true, true);
            double length = from.spot().distanceTo(to.spot());
            return new Lane(id, from.id(), to.id(), length, free, free, LoadRule.ANY, limits, null, List.of());
        }

        public Lane withActions(List<RequiredAction> others) {
            return new Lane(id, from, to, length, entry, exit, loads, limits, trajectory, others);
        }

        boolean allowsRotation() {
            return !(limits.get("rotationAllowed") instanceof Boolean allowed) || allowed;
        }

        /** Where a vehicle faces at a point at which the lane runs in this direction. */
        double heading(double direction) {
            double orientation = limits.get("orientation") instanceof Double radians ? radians : 0;
            return "GLOBAL".equals(limits.get("orientationType")) ? orientation : direction + orientation;
        }
    }

    public Waypoint node(String id) {
        return requireNonNull(nodes.get(id));
    }

    public List<Lane> lanesFrom(String node) {
        return leaving.getOrDefault(node, List.of());
    }

    List<Lane> lanesTo(String node) {
        return lanes().filter(lane -> lane.to().equals(node)).toList();
    }

    public Stream<Lane> lanes() {
        return leaving.values().stream().flatMap(List::stream);
    }

    /** The nodes at which a station is served, or the node of that name. */
    public Set<String> nodesOf(String station) {
        return stations.getOrDefault(station, List.of(station)).stream()
                .filter(nodes::containsKey)
                .collect(Collectors.toSet());
    }

    public Set<String> maps() {
        return nodes.values().stream().map(Waypoint::map).collect(Collectors.toCollection(TreeSet::new));
    }
}
