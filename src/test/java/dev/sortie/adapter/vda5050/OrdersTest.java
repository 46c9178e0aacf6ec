package dev.sortie.adapter.vda5050;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.robot.Answer;
import dev.sortie.robot.Report;
import dev.sortie.script.Values;
import dev.sortie.testing.ModelVehicle;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What Sortie guarantees with a vehicle that follows the standard. */
class OrdersTest {
    private static final String ANY_TYPE = "\"vehicleTypeId\": \"acme.virtual\"";
    private static final String HONK =
            ", \"actions\": [{\"actionType\": \"honk\", \"requirementType\": \"REQUIRED\", \"blockingType\": \"HARD\"}]";

    private final TestTrack track = new TestTrack("2.1.0");
    private final ModelVehicle model = track.model;

    private static String nodes(JsonNode order) {
        return order.get("nodes")
                .valueStream()
                .map(node -> node.get("released").asBoolean()
                        ? node.get("nodeId").asString()
                        : node.get("nodeId").asString().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining());
    }

    private void requireHonkAt(String node) {
        track.layout = track.layout.replaceAll("(\"nodeId\": \"" + node + "\".*" + ANY_TYPE + ")", "$1" + HONK);
    }

    @Test
    void theFirstReportHasTheLeavesAndTheTelemetry() {
        assertThat(track.leaves.stream().map(Report.Leaf::id))
                .containsExactly(
                        "DriveTo",
                        "DriveToStation",
                        "Automatic",
                        "IsLoaded",
                        "Localized",
                        "Paused",
                        "SafetyClear",
                        "pick",
                        "beep",
                        "startCharging");
        assertThat(track.leaves)
                .filteredOn(leaf -> !leaf.mayBeRepeated())
                .extracting(Report.Leaf::id)
                .containsExactly("pick");
        assertThat(track.telemetry)
                .containsEntry("battery", 80.0)
                .containsEntry("Automatic", true)
                .containsEntry("IsLoaded", false)
                .containsEntry("pose", Values.of(Map.of("x", 0, "y", 0, "theta", 0, "map", "hall")));
    }

    @Test
    void aRouteIsReleasedThreeNodesAhead() {
        track.drive("a", "dock");
        track.finish();

        assertThat(track.orders.stream().map(OrdersTest::nodes)).containsExactly("ABCDefh", "DEfh", "EFh", "FH");
        assertThat(track.orders.stream().map(order -> order.get("orderUpdateId").asInt()))
                .containsExactly(0, 1, 2, 3);
        assertThat(track.status("a")).isEqualTo("SUCCEEDED");
    }

    @Test
    void nothingMoreIsReleasedWithoutHeartbeats() {
        track.drive("a", "dock");
        track.heartbeats = false;
        track.run(2500);
        track.finish();

        assertThat(track.telemetry).containsEntry("lastNode", "D");
        assertThat(track.status("a")).isEqualTo("RUNNING");
    }

    @Test
    void aLostUpdateIsRepeatedAndOneThatIsNeverTakenCancelsTheOrder() {
        track.drive("a", "dock");
        model.step();
        track.publishState();
        track.run(15_000);

        assertThat(track.orders.stream().skip(1).map(OrdersTest::nodes))
                .hasSize(5)
                .containsOnly("DEfh");
        assertThat(track.instant("cancelOrder")).isNotEmpty();
    }

    @Test
    void aRestartedSortieGoesOnWithTheOrderOnlyOnceAMissionWantsIt() {
        track.drive("a.1", "dock");
        track.connect();
        track.finish();
        track.run(5000);
        assertThat(track.status("a.1")).isEqualTo("RUNNING");
        assertThat(track.orders).hasSize(1);

        track.vehicle.proceed("a.1");
        track.run(500);
        assertThat(nodes(track.lastOrder())).isEqualTo("DEFH");
        model.accept(track.lastOrder());
        track.finish();
        assertThat(track.status("a.1")).isEqualTo("SUCCEEDED");
    }

    @Test
    void anOrderIsNotPickedUpOnALayoutThatHasChanged() {
        track.drive("a", "dock");
        track.layout = track.layout.replace("\"unloaded\": true", "\"unloaded\": false");
        track.connect();
        track.vehicle.proceed("a");
        track.run(500);
        track.carryOutCancel();
        track.run(2000);

        assertThat(track.status("a")).startsWith("FAILED").contains("the layout no longer gives the route");
    }

    @Test
    void aRestartedSortieTellsAnArrivalFromAStopOnTheWay() {
        track.drive("a", "B");
        model.step();
        track.connect();
        assertThat(track.status("a")).isEqualTo("SUCCEEDED");

        track.drive("b", "dock");
        model.clearOrder();
        track.connect();
        track.run(500);
        assertThat(track.status("b")).startsWith("CANCELED");
    }

    @Test
    void somebodyElsesOrderIsNeitherReportedNorDisturbed() {
        model.state.put("orderId", "wms-7");
        model.list("nodeStates").addObject().put("nodeId", "B").put("sequenceId", 2);
        track.connect();

        assertThat(track.offerDrive("a", "dock"))
                .isCompletedWithValue(Answer.retry("the vehicle is busy with the order 'wms-7'"));
        assertThat(track.cancel("a")).isEqualTo(Answer.UNKNOWN);
        assertThat(track.statuses).isEmpty();
        assertThat(track.instant("cancelOrder")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"operatingMode": "MANUAL"}                              | MANUAL mode
            {"safetyState": {"eStop": "REMOTE"}}                     | emergency stop
            {"errors": [{"errorType": "lost", "errorLevel": "FATAL"}]} | reports lost
            {"agvPosition": {"positionInitialized": false}}          | does not know its position""")
    void aStartWaitsForAVehicleThatIsNotReady(String change, String reason) {
        model.state.setAll((ObjectNode) ModelVehicle.JSON.readTree(change));

        Answer answer = track.offerDrive("a", "dock").join();

        assertThat(answer.kind()).isEqualTo(Answer.Kind.RETRY);
        assertThat(answer.message()).contains(reason);
        assertThat(track.orders).isEmpty();
    }

    @Test
    void aSecondOrderIsRefusedButAnInstantActionRunsAlongside() {
        track.drive("a", "dock");
        assertThat(track.offerDrive("b", "rack").join().message()).contains("one order at a time");

        track.start("c", "beep", Map.of());
        model.setInstantAction(track.instant("beep").get(0), "FINISHED");
        track.publishState();
        assertThat(track.statuses.get("c").outputs()).containsEntry("result", "done");
    }

    @Test
    void aLostOrderIsSentAgainOnlyIfNoStateWasMissed() {
        CompletableFuture<Answer> answer = track.offerDrive("a", "dock");
        track.run(2500);
        assertThat(track.orders).hasSize(2);
        assertThat(track.orders.get(1).get("nodes"))
                .isEqualTo(track.orders.get(0).get("nodes"));

        model.nextState();
        track.run(10_000);
        assertThat(track.orders).hasSize(2);
        assertThat(answer.join().message()).contains("neither accepted nor rejected");
    }

    @Test
    void anOrderThatTurnsUpAfterItWasGivenUpIsReportedAndNotExtended() {
        track.offerDrive("a", "dock");
        track.cancel("a");
        track.run(5000);
        assertThat(track.cancel("a")).isEqualTo(Answer.UNKNOWN);

        model.accept(track.lastOrder());
        track.finish();
        assertThat(track.status("a")).isEqualTo("RUNNING");
        assertThat(track.orders).hasSize(1);
    }

    @Test
    void aCancelIsConfirmedByStandstill() {
        track.drive("a", "dock");
        track.cancel("a");
        model.clearOrder();
        model.state.put("driving", true);
        model.setInstantAction(track.instant("cancelOrder").get(0), "FINISHED");
        track.run(5000);
        model.state.put("driving", false);
        track.publishState();
        assertThat(track.status("a")).isEqualTo("RUNNING");

        track.run(500);
        assertThat(track.status("a")).isEqualTo("CANCELED");
    }

    @Test
    void aVehicleBetweenNodesGoesOnAlongItsEdgeAndHasNotArrivedAtTheNodeBehindIt() {
        model.state.put("lastNodeId", "A");
        model.position.put("x", 1.2);
        track.offerDrive("a", "parking");

        assertThat(nodes(track.lastOrder())).isEqualTo("ABCDefhia");
        assertThat(track.lastOrder()
                        .at("/nodes/0/nodePosition/allowedDeviationXY")
                        .asDouble())
                .isEqualTo(1.7);
    }

    @Test
    void aCancelBeforeItSetsOffIsNotMistakenForAnArrival() {
        model.state.put("lastNodeId", "I").put("lastNodeSequenceId", 2);
        model.position.put("x", 3).put("y", 3);
        track.accept(track.offerDrive("a", "I"));
        track.cancel("a");
        model.clearOrder();
        track.run(5000);

        assertThat(track.status("a")).isEqualTo("CANCELED");
    }

    @Test
    void aCriticalErrorCancelsTheOrderAndBecomesTheMessage() {
        track.drive("a", "dock");
        model.addError("NODE_UNREACHABLE", "CRITICAL");
        track.publishState();
        assertThat(track.status("a")).isEqualTo("RUNNING");

        track.carryOutCancel();
        track.run(2000);
        assertThat(track.status("a"))
                .isEqualTo("FAILED the vehicle stopped before its goal (NODE_UNREACHABLE: as the vehicle puts it)");
    }

    @Test
    void aRequiredActionIsDoneOnArrivalAndNotAgainOnLeaving() {
        requireHonkAt("F");
        track.drive("a", "rack");
        assertThat(track.lastOrder().at("/nodes/5/actions/0/actionType").asString())
                .isEqualTo("honk");
        track.finish();

        track.drive("b", "dock");
        assertThat(track.lastOrder().toString()).doesNotContain("honk");
    }

    @Test
    void aBaseDoesNotEndOnANodeWithActions() {
        requireHonkAt("D");
        track.offerDrive("a", "dock");
        assertThat(nodes(track.lastOrder())).isEqualTo("ABCDEfh");
    }

    @Test
    void theFactsheetsLimitsAreKept() {
        track.send(
                "factsheet",
                "{\"protocolLimits\": {\"maxArrayLens\": {\"order.nodes\": 3}, \"maxStringLens\": {\"idLen\": 30}}}",
                true);
        assertThat(track.offerDrive("a-long-action-id", "dock").join().message())
                .contains("only ids of 30 characters");

        track.drive("a", "dock");
        track.finish();
        assertThat(track.status("a")).isEqualTo("SUCCEEDED");
        assertThat(track.orders).allMatch(order -> order.get("nodes").size() <= 3);
    }

    @Test
    void unfitInputsAreRefusedBeforeAnythingIsSent() {
        assertThat(track.offerDrive("a", "moon").join().message()).contains("no station or node 'moon'");
        assertThat(track.start("b", "pick", Map.of()).join().message()).isEqualTo("pick needs the port loadType");
        assertThat(track.start("c", "DriveTo", Map.of("x", 1)).join().message())
                .isEqualTo("DriveTo needs a number in the port y");
        assertThat(track.start("d", "DriveTo", Map.of("x", 1, "y", 1, "map", "yard"))
                        .join()
                        .message())
                .isEqualTo("the vehicle is on the map 'hall', not on 'yard'");
        assertThat(track.orders).isEmpty();
    }

    @Test
    void anIdleVehicleMayBeSilentFor35SecondsAndABusyOneThatIsAskedFor3() {
        track.run(34_000);
        assertThat(track.telemetry).containsEntry("stateAgeMs", 34_000L);
        assertThat(track.instant("stateRequest")).hasSize(1);
        track.run(1000);
        assertThat(track.closed).isEqualTo("the vehicle sent no state for 35 s");

        track.connect();
        track.drive("a", "dock");
        track.answersRequests = false;
        track.run(4000);
        assertThat(track.closed).contains("did not answer a request for its state");
    }

    @Test
    void withoutPollingSilenceConfirmsAStop() {
        TestTrack quiet = new TestTrack("2.1.0", "pollMs", "0");
        quiet.drive("a", "dock");
        quiet.run(20_000);
        quiet.cancel("a");
        quiet.carryOutCancel();
        quiet.publishState();
        quiet.run(500);

        assertThat(quiet.status("a")).isEqualTo("CANCELED");
        assertThat(quiet.instant("stateRequest")).hasSize(1);
    }

    @Test
    void version3HasItsOwnWordsAndItsInstantActionsAreCleared() {
        TestTrack three = new TestTrack("3.0.0");
        three.layout = three.layout.replace(
                "\"rotationAllowed\": true",
                "\"rotationAllowed\": false, \"vehicleOrientation\": 0, \"maxSpeed\": 0.5");
        three.drive("a", "dock");
        JsonNode order = three.lastOrder();
        assertThat(order.at("/nodes/0/nodePosition/allowedDeviationXY/a").asDouble())
                .isEqualTo(0.5);
        assertThat(order.at("/edges/0").propertyNames())
                .contains("maximumSpeed", "reachOrientationBeforeEntering")
                .doesNotContain("maxSpeed", "startNodeId", "rotationAllowed");

        three.run(12_000);
        three.instant("stateRequest").forEach(request -> three.model.setInstantAction(request, "FINISHED"));
        three.publishState();
        assertThat(three.instant("clearInstantActions")).hasSize(1);

        three.cancel("a");
        assertThat(three.instant("cancelOrder").get(0).at("/actionParameters/0/value"))
                .isEqualTo(order.get("orderId"));
    }
}
