package dev.sortie.layout;

import dev.sortie.memory.Work;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What it takes to draw a layout, whatever the vehicle. Its nodes, edges and stations are in the order of their ids. */
public record LayoutPlan(List<PlanNode> nodes, List<PlanEdge> edges, List<PlanStation> stations) {
    private static final int BYTES_OF_AN_ELEMENT = 300;
    private static final int BYTES_OF_A_POINT = 100;

    /** {@code map} is empty if the layout names none. */
    public record PlanNode(String id, String map, double x, double y) {}

    /** {@code course} has points along its trajectory, and is empty for a straight edge. */
    public record PlanEdge(String id, String from, String to, List<Spot> course) {}

    /** {@code nodes} are those at which it is served. */
    public record PlanStation(String id, List<String> nodes) {}

    public static LayoutPlan of(PlantLayout layout) {
        Work.count((long) BYTES_OF_AN_ELEMENT
                * (layout.nodes() + layout.edges() + layout.stations().size()));
        Map<String, PlanNode> nodes = new TreeMap<>();
        Map<String, PlanEdge> edges = new TreeMap<>();
        Map<String, PlanStation> stations = new TreeMap<>();
        for (Roadmap roadmap : layout.roadmaps().values()) {
            roadmap.nodes()
                    .forEach((id, node) -> nodes.putIfAbsent(
                            id,
                            new PlanNode(
                                    id, node.map(), node.spot().x(), node.spot().y())));
            roadmap.lanes().forEach(lane -> edges.computeIfAbsent(lane.id(), id -> edge(lane)));
            roadmap.stations().forEach((id, served) -> stations.putIfAbsent(id, new PlanStation(id, served)));
        }
        return new LayoutPlan(List.copyOf(nodes.values()), List.copyOf(edges.values()), List.copyOf(stations.values()));
    }

    private static PlanEdge edge(Roadmap.Lane lane) {
        List<Spot> course =
                lane.trajectory() == null ? List.of() : lane.trajectory().sample();
        Work.count((long) BYTES_OF_A_POINT * course.size());
        return new PlanEdge(lane.id(), lane.from(), lane.to(), course);
    }
}
