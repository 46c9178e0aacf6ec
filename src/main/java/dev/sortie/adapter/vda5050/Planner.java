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
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.stream.Collectors;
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
            RouteFinder.Course rest = new RouteFinder(roadmap, goals, loads(state, factsheet)).onwardFrom(edge.id());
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
            if (!same) {
                throw Refusal.invalid("the layout no longer gives the route that the vehicle is on");
            }
            return itinerary;
        });
    }

    /** Fails with a refusal if the options name a layout that is missing, or that does not fit the vehicle. */
    CompletableFuture<?> checkLayout(VehicleState state) {
        return settings.layout() == null
                ? CompletableFuture.completedFuture(true)
                : withRoadmap(roadmap -> {
                    if (roadmap.nodes().values().stream().noneMatch(node -> node.isOn(map(state)))) {
                        throw Refusal.invalid("the vehicle is on the map " + Values.describe(map(state))
                                + ", but its layout has only "
                                + StringUtils.abbreviate(String.join(", ", roadmap.maps()), 200));
                    }
                    return true;
                });
    }

    private static Itinerary toPose(Start start, VehicleState state) {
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
        return direct(start, pose, new Waypoint(OrderKey.partsOf(start.id()) + "to", map, spot, theta, List.of()));
    }

    private static Itinerary direct(Start start, VehicleState.Pose pose, Waypoint goal) {
        String parts = OrderKey.partsOf(start.id());
        Waypoint here = new Waypoint(parts + "from", goal.map(), pose.spot(), null, List.of());
        return new Itinerary(
                OrderKey.toNode(start.id(), 2, goal.id()),
                0,
                List.of(here, goal),
                List.of(Lane.between(parts + "way", here, goal)),
                SLACK_METRES,
                pose.map());
    }

    private static Itinerary onTheSpot(Start start, VehicleState state, Factsheet factsheet) {
        DeclaredAction declared = requireNonNull(factsheet.actions().get(start.type()));
        VehicleState.Pose pose = state.position();
        Waypoint here = new Waypoint(
                StringUtils.defaultIfEmpty(state.lastNodeId(), OrderKey.partsOf(start.id()) + "here"),
                "",
                pose == null ? new Spot(0, 0) : pose.spot(),
                null,
                List.of(new RequiredAction(start.type(), declared.blockingType(), declared.arguments(start.inputs()))));
        return new Itinerary(OrderKey.onTheSpot(start.id()), 0, List.of(here), List.of(), SLACK_METRES, map(state));
    }

    private static Itinerary toStation(Start start, VehicleState state, Factsheet factsheet, Roadmap roadmap) {
        String station = Values.text(start.inputs().getOrDefault("station", ""));
        Set<String> goals = roadmap.nodesOf(station);
        if (goals.isEmpty()) {
            throw Refusal.invalid(
                    "the layout has no station or node " + Values.describe(station) + " for this type of vehicle");
        }
        VehicleState.Pose pose = state.position();
        RouteFinder.Course course = new RouteFinder(roadmap, goals, loads(state, factsheet))
                .from(state.lastNodeId(), map(state), pose == null ? null : pose.spot());
        Waypoint node = course.first();
        // A vehicle rejects a first node whose heading it does not have.
        Waypoint first = new Waypoint(
                node.id(), node.map(), node.spot(), null, course.midway() ? List.of() : undone(node, state));
        double away = pose == null ? 0 : pose.spot().distanceTo(node.spot());
        if (course.lanes().isEmpty() && pose != null && (away > RouteFinder.ON_NODE_METRES || !faces(pose, node))) {
            return direct(start, pose, new Waypoint(node.id(), node.map(), node.spot(), node.theta(), first.actions()));
        }
        List<Waypoint> nodes = nodes(roadmap, course);
        nodes.set(0, first);
        int last = course.lanes().size();
        return new Itinerary(
                OrderKey.toNode(start.id(), 2L * last, nodes.get(last).id()),
                0,
                nodes,
                course.lanes(),
                away + SLACK_METRES,
                map(state));
    }

    /** A vehicle did a node's actions when it came there, unless they failed. It must not pick again as it leaves. */
    private static List<RequiredAction> undone(Waypoint node, VehicleState state) {
        return node.actions().stream()
                .filter(action -> !node.id().equals(state.lastNodeId())
                        || state.actions().stream()
                                .anyMatch(
                                        task -> task.hasFailed() && task.type().equals(action.type())))
                .toList();
    }

    private static boolean faces(VehicleState.Pose pose, Waypoint node) {
        Double theta = node.theta();
        return theta == null || Math.abs(Spot.normalize(theta - pose.theta())) <= SLACK_RADIANS;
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
