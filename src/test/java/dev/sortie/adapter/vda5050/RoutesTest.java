package dev.sortie.adapter.vda5050;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.ModelVehicle;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** How a route keeps to the layout when the load changes, an action was tried before, or the vehicle faces elsewhere. */
class RoutesTest {
    private static final String PICK = required("pick", "HARD");
    private static final String UNKNOWN = "it is not known whether the vehicle has done 'pick' at 'F'";

    private final TestTrack track = new TestTrack("2.1.0", "releaseNodes", "20");
    private final ModelVehicle model = track.model;

    @Test
    void aPickOnTheWayClosesTheEdgesForEmptyVehicles() {
        change(track, "node", "F", PICK);
        assertThat(route("a", "dock")).isEqualTo("A B C D E F+pick G H");
    }

    @Test
    void soDoesAPickOnAnEdge() {
        change(track, "edge", "B-C", PICK);
        assertThat(route("a", "dock")).isEqualTo("A B C D E F G H");
    }

    @Test
    void soDoesAPickThatIsTriedAgainOnLeaving() {
        failPickAtRack();
        assertThat(route("b", "dock")).isEqualTo("F+pick G H");
    }

    @ParameterizedTest
    @CsvSource({"C, 0", "B, 2"})
    void aRouteWithAPickIsPickedUpAfterARestart(String node, int steps) {
        TestTrack other = new TestTrack("2.1.0");
        change(other, "node", node, PICK);
        other.drive("a", "dock");
        for (int i = 0; i < steps; i++) {
            other.step();
        }
        other.connect();
        other.vehicle.proceed("a");
        other.run(500);
        other.finish();
        assertThat(other.status("a")).isEqualTo("SUCCEEDED");
        assertThat(other.orders.toString()).contains("F-G").doesNotContain("F-H");
    }

    @Test
    void aFailedActionIsTriedAgainThoughTheStateOmitsItsType() {
        failPickAtRack();
        model.list("actionStates").forEach(action -> ((ObjectNode) action).remove("actionType"));
        assertThat(route("b", "rack")).isEqualTo("F+pick");
    }

    @ParameterizedTest
    @CsvSource({"F", "''"})
    void afterTheVehiclesRestartAnActionIsNeitherTakenForDoneNorRepeated(String lastNode) {
        failPickAtRack();
        model.state.put("orderId", "").put("lastNodeId", lastNode).put("lastNodeSequenceId", 0);
        model.list("actionStates").removeAll();
        assertThat(route("b", "rack")).startsWith(UNKNOWN);
        assertThat(route("c", "dock")).isEqualTo("F H");
    }

    @Test
    void anotherOrderMayHaveMadeUpForAFailedAction() {
        failPickAtRack();
        track.pick("b");
        track.finish();
        assertThat(route("c", "rack")).startsWith(UNKNOWN);
    }

    @Test
    void aFinishedActionStaysDoneWhileTheVehicleStays() {
        change(track, "node", "F", PICK);
        track.drive("a", "rack");
        track.finish();
        track.pick("b");
        track.finish();
        track.drive("c", "rack");
        assertThat(route("d", "rack")).isEqualTo("F");
    }

    @Test
    void aCancelledActionFurtherOnDoesNotRepeatOneThatIsDone() {
        change(track, "node", "B", required("honk", "HARD"));
        change(track, "node", "D", required("honk", "HARD"));
        track.drive("a", "E");
        track.step();
        track.cancel("a");
        model.clearOrder();
        track.run(5000);
        assertThat(route("b", "E")).isEqualTo("B C D+honk E");
    }

    @ParameterizedTest
    @CsvSource({"rack, E F+pick", "G, E F+pick G"})
    void aVehicleThatStoppedJustShortOfANodeDrivesThereBeforeItActs(String goal, String expected) {
        change(track, "node", "F", PICK);
        place(9.75, 0, 0);
        model.state.put("lastNodeId", "E");
        assertThat(route("a", goal)).isEqualTo(expected);
    }

    @Test
    void aVehicleThatStoppedJustShortOfItsGoalHasNotArrived() {
        place(9.75, 0, 0);
        model.state.put("lastNodeId", "E");
        assertThat(route("a", "rack")).isEqualTo("E F");
    }

    @ParameterizedTest
    @CsvSource({"pick, FINISHED, 0", "pick, FAILED, 1", "honk, FINISHED, 1"})
    void aPickOnAnEdgeIsSentAgainOnlyIfItFailed(String type, String status, int expected) {
        change(track, "edge", "A-B", required(type, "HARD"));
        track.drive("a", "C");
        model.position.put("x", 1);
        model.setAction("actionStates", track.lastOrder().at("/edges/0/actions/0"), status);
        track.cancel("a");
        track.carryOutCancel();
        track.run(2000);

        assertThat(route("b", "C")).isEqualTo("A B C");
        assertThat(track.lastOrder().at("/edges/0/actions")).hasSize(expected);
    }

    @Test
    void aPickOnAnEdgeWithAnUnknownOutcomeIsNeitherRepeatedNorLeftOut() {
        change(track, "edge", "A-B", PICK);
        place(1, 0, 0);
        model.state.put("lastNodeId", "A");
        assertThat(route("a", "C")).startsWith("it is not known whether the vehicle has done 'pick' on the edge 'A-B'");
    }

    @Test
    void aRouteBeginsWithNoTurnThatTheLeavingEdgeForbids() {
        change(track, "edge", "F-H", "{'rotationAtStartNodeAllowed': 'NONE'}");
        place(10, 0, 0);
        assertThat(route("a", "dock")).isEqualTo("F G H");
    }

    @Test
    void norWithOneThatTheEdgeBehindForbids() {
        change(track, "edge", "E-F", "{'rotationAtEndNodeAllowed': 'NONE'}");
        place(10, 0, 0);
        assertThat(route("a", "dock")).contains("permits no route");
        place(10, 0, Math.PI / 2);
        assertThat(route("b", "dock")).isEqualTo("F G H");
    }

    @ParameterizedTest
    @CsvSource({"true, 0, B A", "false, 0, A B A", "false, 3.14, B A"})
    void aVehicleTurnsRoundOnAnEdgeOnlyIfThatIsAllowed(boolean allowed, double theta, String expected) {
        addEdge("B", "A");
        change(track, "edge", "A-B", "{'rotationAllowed': " + allowed + "}");
        change(track, "edge", "B-A", "{'rotationAllowed': " + allowed + "}");
        place(1, 0, theta);
        assertThat(route("a", "parking")).isEqualTo(expected);
    }

    @Test
    void aVehicleDoesNotChangeToAnEdgeThatOnlyCrossesItsOwn() {
        addEdge("E", "G");
        place(8.667, 1, Math.atan2(3, -4));
        assertThat(route("a", "G")).isEqualTo("F H I A B C D E G");
    }

    @Test
    void noEdgeIsMadeUpToAGoalNearby() {
        place(10.5, -0.5, 0);
        assertThat(route("a", "rack")).contains("0.7 m from 'F'");
    }

    @Test
    void aTurnAtTheGoalKeepsToTheLimitsOfTheEdgeBehind() {
        change(track, "node", "F", "{'theta': 1.5}");
        change(track, "edge", "E-F", "{'rotationAtEndNodeAllowed': 'NONE', 'maxRotationSpeed': 0.1}");
        place(10, 0, 0);
        assertThat(route("a", "rack")).contains("does not let it turn");

        change(track, "edge", "E-F", "{'rotationAtEndNodeAllowed': 'BOTH'}");
        track.offerDrive("b", "rack");
        assertThat(track.lastOrder().at("/edges/0/maxRotationSpeed").asDouble()).isEqualTo(0.1);
    }

    @ParameterizedTest
    @CsvSource({"2.1.0, HARD", "3.0.0, SINGLE"})
    void onlyVersion3IsSentTheBlockingTypeSingle(String version, String expected) {
        TestTrack other = new TestTrack(
                version,
                "actions",
                "[{\"actionType\": \"lift\", \"actionScopes\": [\"NODE\"], \"blockingTypes\": [\"SINGLE\"]}]");
        change(other, "node", "B", required("honk", "SINGLE"));
        other.drive("a", "B");
        other.finish();
        other.start("b", "lift", Map.of());
        assertThat(other.orders.stream().flatMap(order -> order.findValuesAsString("blockingType").stream()))
                .containsExactly(expected, expected);
    }

    private void failPickAtRack() {
        change(track, "node", "F", PICK);
        track.drive("a", "rack");
        while (model.step()) {
            model.setAction("actionStates", track.lastOrder().at("/nodes/5/actions/0"), "FAILED");
        }
        track.run(5000);
        assertThat(track.status("a")).startsWith("FAILED pick failed");
    }

    /** The nodes of the order with their actions, or why there is none. */
    private String route(String id, String station) {
        var answer = track.offerDrive(id, station);
        return answer.isDone()
                ? answer.join().message()
                : track.lastOrder()
                        .get("nodes")
                        .valueStream()
                        .map(node -> node.get("nodeId").asString()
                                + node.findValuesAsString("actionType").stream()
                                        .map(type -> "+" + type)
                                        .collect(Collectors.joining()))
                        .collect(Collectors.joining(" "));
    }

    private void place(double x, double y, double theta) {
        model.position.put("x", x).put("y", y).put("theta", theta);
    }

    private void addEdge(String from, String to) {
        JsonNode layout = ModelVehicle.JSON.readTree(track.layout);
        ((ArrayNode) layout.at("/layouts/0/edges"))
                .addObject()
                .put("edgeId", from + "-" + to)
                .put("startNodeId", from)
                .put("endNodeId", to)
                .putArray("vehicleTypeEdgeProperties")
                .addObject()
                .put("vehicleTypeId", "acme.virtual");
        track.layout = layout.toString();
    }

    private static void change(TestTrack track, String kind, String id, String properties) {
        JsonNode layout = ModelVehicle.JSON.readTree(track.layout);
        layout.at("/layouts/0/" + kind + "s")
                .valueStream()
                .filter(each -> each.get(kind + "Id").asString().equals(id))
                .forEach(each -> ((ObjectNode) each.findParent("vehicleTypeId"))
                        .setAll((ObjectNode) ModelVehicle.JSON.readTree(properties.replace('\'', '"'))));
        track.layout = layout.toString();
    }

    private static String required(String type, String blockingType) {
        return "{'actions': [{'actionType': '" + type + "', 'requirementType': 'REQUIRED', 'blockingType': '"
                + blockingType + "'}]}";
    }
}
