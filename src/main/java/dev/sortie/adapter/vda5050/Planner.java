package dev.sortie.adapter.vda5050;

import static java.util.Objects.requireNonNull;

import dev.sortie.common.Refusal;
import dev.sortie.layout.PlantLayout;
import dev.sortie.layout.Roadmap;
import dev.sortie.layout.Roadmap.Lane;
import dev.sortie.layout.Roadmap.RequiredAction;
import dev.sortie.layout.Roadmap.Waypoint;
import dev.sortie.layout.RouteFinder;
import dev.sortie.layout.Spot;
import dev.sortie.robot.Report;
import dev.sortie.robot.Start;
import dev.sortie.script.Values;
import dev.sortie.tree.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Turns the start of an action into an itinerary. Work on a layout is done off the calling thread. */
final class Planner {
    static final String DRIVE_TO = "DriveTo";
    static final String DRIVE_TO_STATION = "DriveToStation";

    /** How far the vehicle may be from where it last said that it was. */
    private static final double SLACK_METRES = 0.5;

    private static final double SLACK_RADIANS = 0.1;

    private final VehicleSettings settings;
    private final Function<String, PlantLayout> layouts;
    private final Executor blocking;
    private final NodeActions nodeActions = new NodeActions();

    Planner(VehicleSettings settings, Function<String, PlantLayout> layouts, Executor blocking) {
        this.settings = settings;
        this.layouts = layouts;
        this.blocking = blocking;
    }

    static List<Report.Leaf> leaves(VehicleSettings settings) {
        Report.Leaf toPose = new Report.Leaf(
                DRIVE_TO,
                Report.Leaf.ACTION,
                List.of(input("x", "double"), input("y", "double"), input("theta", "double"), input("map", "string")));
        Report.Leaf toStation =
                new Report.Leaf(DRIVE_TO_STATION, Report.Leaf.ACTION, List.of(input("station", "string")));
        return settings.layout() == null ? List.of(toPose) : List.of(toPose, toStation);
    }

    /** The message of the {@link Refusal} with which a plan failed for good, or null if trying again may help. */
    static @Nullable String refusal(Throwable failure) {
        return ExceptionUtils.getRootCause(failure) instanceof Refusal refusal
                        && (refusal.kind() == Refusal.Kind.INVALID || refusal.kind() == Refusal.Kind.NOT_FOUND)
                ? refusal.getMessage()
                : null;
    }

    CompletableFuture<Itinerary> plan(Start start, VehicleState state, Factsheet factsheet) {
        if (start.type().equals(DRIVE_TO_STATION)) {
            return withRoadmap(roadmap -> toStation(start, state, factsheet, roadmap));
        }
        return CompletableFuture.supplyAsync(
                () -> start.type().equals(DRIVE_TO) ? toPose(start, state) : onTheSpot(start, state, factsheet),
                Runnable::run);
    }

    /** Finds the rest of an order that was begun over an earlier connection, from the first edge of its horizon on. */
    CompletableFuture<Itinerary> resume(
            OrderKey key, VehicleState.Element edge, VehicleState state, Factsheet factsheet) {
        return withRoadmap(roadmap -> {
            Set<String> goals =
                    roadmap.nodes().keySet().stream().filter(key::endsAt).collect(Collectors.toSet());
            // The load may have counted as unknown when the route was planned, even if it is known by now.
            List<Set<String>> loads = loadWillChange(state, roadmap) ? null : loads(state, factsheet);
            Itinerary rest = rest(key, edge, state, roadmap, new RouteFinder(roadmap, goals, loads));
            if (rest == null && loads != null) {
                try {
                    rest = rest(key, edge, state, roadmap, new RouteFinder(roadmap, goals, null));
                } catch (Refusal noRoute) {
                    throw routeChanged();
                }
            }
            if (rest == null) {
                throw routeChanged();
            }
            return rest;
        });
    }

    private static Refusal routeChanged() {
        return Refusal.invalid("the layout no longer gives the route that the vehicle is on");
    }

    /** Null if the route that is found is not the one that the vehicle is on. */
    private static @Nullable Itinerary rest(
            OrderKey key, VehicleState.Element edge, VehicleState state, Roadmap roadmap, RouteFinder finder) {
        RouteFinder.Course rest = finder.onwardFrom(edge.id());
        Itinerary itinerary =
                new Itinerary(key, edge.sequenceId() - 1, nodes(roadmap, rest), rest.lanes(), 0, map(state));
        boolean same = itinerary.sequenceId(itinerary.lastIndex()) == key.lastSequenceId()
                && state.nodes().stream()
                        .filter(node -> node.sequenceId() >= itinerary.firstSequenceId())
                        .allMatch(node -> itinerary
                                .nodes()
                                .get(itinerary.index(node.sequenceId()))
                                .id()
                                .equals(node.id()));
        return same ? itinerary : null;
    }

    /** Whether a pick or a drop is still to come in what has been released. */
    private static boolean loadWillChange(VehicleState state, Roadmap roadmap) {
        Set<String> edges = released(state.edges()).collect(Collectors.toSet());
        Stream<String> nodes = Stream.concat(
                released(state.nodes()),
                NodeActions.areUnderWay(state) ? Stream.of(state.lastNodeId()) : Stream.empty());
        return nodes.filter(roadmap.nodes()::containsKey)
                        .anyMatch(
                                id -> RequiredAction.changeLoad(roadmap.node(id).actions()))
                || roadmap.lanes()
                        .anyMatch(lane -> edges.contains(lane.id()) && RequiredAction.changeLoad(lane.actions()));
    }

    private static Stream<String> released(List<VehicleState.Element> elements) {
        return elements.stream().filter(VehicleState.Element::released).map(VehicleState.Element::id);
    }

    /** Fails with a refusal if the options name a layout that is missing, or that does not fit the vehicle. */
    CompletableFuture<?> checkLayout(VehicleState state) {
        return withRoadmap(roadmap -> {
            if (roadmap.nodes().values().stream().noneMatch(node -> node.isOn(map(state)))) {
                throw Refusal.invalid("the vehicle is on the map " + Values.describe(map(state))
                        + ", but its layout has only "
                        + StringUtils.abbreviate(String.join(", ", roadmap.maps()), 200));
            }
            return true;
        });
    }

    private Itinerary toPose(Start start, VehicleState state) {
        VehicleState.Pose pose = state.position();
        if (pose == null) {
            throw Refusal.invalid("the vehicle reports no position, so it can only drive to stations");
        }
        String map = Values.text(start.inputs().getOrDefault("map", pose.map()));
        if (!pose.map().isEmpty() && !map.equals(pose.map())) {
            throw Refusal.invalid(
                    "the vehicle is on the map " + Values.describe(pose.map()) + ", not on " + Values.describe(map));
        }
        if (map.isEmpty()) {
            throw Refusal.invalid("the vehicle reports no map, so " + DRIVE_TO + " needs the port map");
        }
        Spot spot = new Spot(number(start, "x"), number(start, "y"));
        Double theta =
                start.inputs().containsKey("theta") ? Double.valueOf(Spot.normalize(number(start, "theta"))) : null;
        nodeActions.forget();
        return direct(
                start, pose, new Waypoint(OrderKey.partsOf(start.id()) + "to", map, spot, theta, List.of()), Map.of());
    }

    private static Itinerary direct(Start start, VehicleState.Pose pose, Waypoint goal, Map<String, Object> limits) {
        String parts = OrderKey.partsOf(start.id());
        Waypoint here = new Waypoint(parts + "from", goal.map(), pose.spot(), null, List.of());
        return new Itinerary(
                OrderKey.toNode(start.id(), 2, goal.id()),
                0,
                List.of(here, goal),
                List.of(Lane.between(parts + "way", here, goal, limits)),
                SLACK_METRES,
                pose.map());
    }

    private Itinerary onTheSpot(Start start, VehicleState state, Factsheet factsheet) {
        DeclaredAction declared = requireNonNull(factsheet.actions().get(start.type()));
        VehicleState.Pose pose = state.position();
        Waypoint here = new Waypoint(
                StringUtils.defaultIfEmpty(state.lastNodeId(), OrderKey.partsOf(start.id()) + "here"),
                "",
                pose == null ? new Spot(0, 0) : pose.spot(),
                null,
                List.of(new RequiredAction(
                        0, start.type(), declared.blockingType(), declared.arguments(start.inputs()))));
        OrderKey key = OrderKey.onTheSpot(start.id());
        nodeActions.keep(state, key);
        return new Itinerary(key, 0, List.of(here), List.of(), SLACK_METRES, map(state));
    }

    private Itinerary toStation(Start start, VehicleState state, Factsheet factsheet, Roadmap roadmap) {
        String station = Values.text(start.inputs().getOrDefault("station", ""));
        Set<String> goals = roadmap.nodesOf(station);
        if (goals.isEmpty()) {
            throw Refusal.invalid(
                    "the layout has no station or node " + Values.describe(station) + " for this type of vehicle."
                            + (roadmap.stations().containsKey(station)
                                    ? ""
                                    : Spelling.hint(station, roadmap.stations().keySet())));
        }
        VehicleState.Pose pose = state.position();
        RouteFinder finder = new RouteFinder(roadmap, goals, loads(state, factsheet));
        RouteFinder.Course course = course(finder, state);
        Waypoint node = course.first();
        boolean there = course.lanes().isEmpty();
        List<RequiredAction> due = course.midway() ? List.of() : nodeActions.due(node, state, there);
        if (!there && RequiredAction.changeLoad(due)) {
            course = course(new RouteFinder(roadmap, goals, null), state);
        }
        Double theta = node.theta();
        Itinerary route =
                there && pose != null && theta != null && Math.abs(Spot.normalize(theta - pose.theta())) > SLACK_RADIANS
                        ? direct(
                                start,
                                pose,
                                new Waypoint(node.id(), node.map(), node.spot(), theta, due),
                                finder.limitsOfTurn(node, pose.theta(), theta))
                        : along(start, state, roadmap, course, due);
        Itinerary itinerary = route.withActionsCounted();
        if (there) {
            nodeActions.keep(state, itinerary.key());
        } else {
            nodeActions.forget();
        }
        return itinerary;
    }

    private static RouteFinder.Course course(RouteFinder finder, VehicleState state) {
        VehicleState.Pose pose = state.position();
        return pose == null
                ? finder.from(state.lastNodeId(), "", null, 0)
                : finder.from(state.lastNodeId(), pose.map(), pose.spot(), pose.theta());
    }

    private static Itinerary along(
            Start start, VehicleState state, Roadmap roadmap, RouteFinder.Course course, List<RequiredAction> due) {
        VehicleState.Pose pose = state.position();
        Waypoint node = course.first();
        List<Waypoint> nodes = nodes(roadmap, course);
        // A vehicle rejects a first node whose heading it does not have.
        nodes.set(0, new Waypoint(node.id(), node.map(), node.spot(), null, due));
        List<Lane> lanes = new ArrayList<>(course.lanes());
        if (course.midway()) {
            lanes.set(0, lanes.get(0).withActions(NodeActions.dueOn(lanes.get(0), state)));
        }
        int last = lanes.size();
        return new Itinerary(
                OrderKey.toNode(start.id(), 2L * last, nodes.get(last).id()),
                0,
                nodes,
                lanes,
                (pose == null ? 0 : pose.spot().distanceTo(node.spot())) + SLACK_METRES,
                map(state));
    }

    private static List<Waypoint> nodes(Roadmap roadmap, RouteFinder.Course course) {
        List<Waypoint> nodes = new ArrayList<>(List.of(course.first()));
        course.lanes().forEach(lane -> nodes.add(roadmap.node(lane.to())));
        return nodes;
    }

    /** A type of load that the factsheet puts in no set stands for the set of its own name. */
    private static @Nullable List<Set<String>> loads(VehicleState state, Factsheet factsheet) {
        List<VehicleState.Load> loads = state.loads();
        return loads == null
                ? null
                : loads.stream()
                        .map(load -> factsheet.loadSets().getOrDefault(load.type(), Set.of(load.type())))
                        .toList();
    }

    private <T> CompletableFuture<T> withRoadmap(Function<Roadmap, T> work) {
        String layout = settings.layout();
        if (layout == null) {
            return CompletableFuture.failedFuture(Refusal.invalid("the robot's options name no layout"));
        }
        try {
            return CompletableFuture.supplyAsync(
                    () -> work.apply(layouts.apply(layout).roadmap(settings.vehicleType())), blocking);
        } catch (RuntimeException overloaded) {
            return CompletableFuture.failedFuture(overloaded);
        }
    }

    private static String map(VehicleState state) {
        VehicleState.Pose pose = state.position();
        return pose == null ? "" : pose.map();
    }

    private static double number(Start start, String port) {
        double value = Values.number(start.inputs().get(port));
        if (!Double.isFinite(value)) {
            throw Refusal.invalid(start.type() + " needs a number in the port " + port);
        }
        return value;
    }

    private static Report.LeafPort input(String name, String type) {
        return new Report.LeafPort(name, "input", type, null);
    }
}
