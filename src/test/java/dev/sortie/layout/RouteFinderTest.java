package dev.sortie.layout;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.common.Refusal;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RouteFinderTest {
    private static final List<Set<String>> EMPTY = List.of();

    /** A square of 10 m, A B C D, whose edges are written as "AB" with more properties behind. */
    private static String lif(String... edges) {
        String nodes = Stream.of("A 0 0", "B 10 0", "C 10 10", "D 0 10")
                .map(node ->
                        "{'nodeId': '%s', 'mapId': 'm', 'nodePosition': {'x': %s, 'y': %s}, 'vehicleTypeNodeProperties': [{'vehicleTypeId': 't', 'theta': 'None', 'actions': {}}]}"
                                .formatted((Object[]) node.split(" ", -1)))
                .collect(Collectors.joining(","));
        String written = Stream.of(edges)
                .map(edge ->
                        "{'edgeId': '%s', 'startNodeId': '%s', 'endNodeId': '%s', 'vehicleTypeEdgeProperties': [{'vehicleTypeId': 't'%s}]}"
                                .formatted(edge.substring(0, 2), edge.charAt(0), edge.charAt(1), edge.substring(2)))
                .collect(Collectors.joining(","));
        return "{'layouts': [{'nodes': [%s], 'edges': [%s], 'stations': [{'stationId': 's', 'stationHeight': '0.55', 'interactionNodeIds': ['C', 'D']}]}]}"
                .formatted(nodes, written)
                .replace('\'', '"');
    }

    private static String route(String lif, String goal, List<Set<String>> loads, double x, double y) {
        Roadmap roadmap = LifReader.read(lif).roadmap(null);
        return new RouteFinder(roadmap, roadmap.nodesOf(goal), loads)
                .from("", "m", new Spot(x, y), 0).lanes().stream()
                        .map(Roadmap.Lane::id)
                        .collect(Collectors.joining(" "));
    }

    @Test
    void takesTheShortestWayInTheEdgesDirectionToTheNearestNodeOfAStation() {
        assertThat(route(lif("AB", "BC", "AC"), "C", EMPTY, 0, 0)).isEqualTo("AC");
        assertThat(route(lif("AB", "BC", "CA"), "C", EMPTY, 0, 0)).isEqualTo("AB BC");
        assertThat(route(lif("AC", "AD"), "s", EMPTY, 0, 0)).isEqualTo("AD");
    }

    @Test
    void keepsToLoadRestrictions() {
        String lif =
                lif("AB", "BC", "AC, 'loadRestriction': {'unloaded': true, 'loaded': true, 'loadSetNames': ['small']}");
        assertThat(route(lif, "C", List.of(Set.of("small")), 0, 0)).isEqualTo("AC");
        assertThat(route(lif, "C", List.of(Set.of("small"), Set.of("wide")), 0, 0))
                .isEqualTo("AB BC");
        assertThat(route(lif, "C", null, 0, 0)).as("with an unknown load").isEqualTo("AB BC");
    }

    @Test
    void doesNotTurnWhereThatIsForbidden() {
        String stiff = "AB, 'rotationAtEndNodeAllowed': 'NONE'";
        assertThatThrownBy(() -> route(lif(stiff, "BC"), "C", EMPTY, 0, 0)).hasMessageContaining("permits no route");
        assertThat(route(lif(stiff, "BC, 'vehicleOrientation': 0, 'orientationType': 'GLOBAL'"), "C", EMPTY, 0, 0))
                .isEqualTo("AB BC");
    }

    @Test
    void measuresAndFollowsATrajectory() {
        String halfCircle =
                "AB, 'trajectory': {'degree': 2, 'knotVector': [0, 0, 0, 0.5, 0.5, 1, 1, 1], 'controlPoints': [{'x': 0, 'y': 0},"
                        + " {'x': 0, 'y': -5, 'weight': 0.70711}, {'x': 5, 'y': -5}, {'x': 10, 'y': -5, 'weight': 0.70711}, {'x': 10, 'y': 0}]}";
        assertThat(LifReader.read(lif(halfCircle))
                        .roadmap("t")
                        .lanesFrom("A")
                        .get(0)
                        .length())
                .isBetween(5 * Math.PI - 0.02, 5 * Math.PI);
        assertThat(route(lif(halfCircle, "BC"), "C", EMPTY, 5, -5)).isEqualTo("AB BC");
    }

    @Test
    void startsOnTheEdgeThatTheVehicleStandsOnAndNowhereFarFromOne() {
        assertThat(route(lif("AB", "BC", "AD", "CD"), "D", EMPTY, 3, 0)).isEqualTo("AB BC CD");
        assertThat(route(lif("AB", "BA", "BC", "AD", "CD"), "D", EMPTY, 3, 0)).isEqualTo("BA AD");
        assertThatThrownBy(() -> route(lif("AB"), "B", EMPTY, 4, 3))
                .hasMessageContaining("the nearest node, 'A', is 5.0 m away");
    }

    @Test
    void readsLayoutsThatLieUnderOrigins() {
        assertThat(LifReader.read("{\"origins\": [" + lif("AB") + "]}").edges()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            AX                                                         | The edge 'AX': there is no node 'X'.
            BC                                                         | The edge 'BC': its id is used twice.
            AB, 'maxSpeed': 'slow'                                     | The edge 'AB': maxSpeed must be a number.
            AB, 'trajectory': {'controlPoints': [{'x': 0, 'y': 0}]}    | The edge 'AB': its trajectory needs
            AB, 'actions': [{'requirementType': 'REQUIRED'}]           | The edge 'AB': a required action needs
            AB,,                                                       | The layout is not JSON: line 1""")
    void refusesWhatCouldSendAVehicleWrong(String edge, String message) {
        assertThatThrownBy(() -> LifReader.read(lif("BC", edge)))
                .isInstanceOf(Refusal.class)
                .hasMessageStartingWith(message);
    }
}
