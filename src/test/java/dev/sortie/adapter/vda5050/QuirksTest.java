package dev.sortie.adapter.vda5050;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sortie.robot.Answer;
import dev.sortie.robot.Report;
import dev.sortie.testing.ModelVehicle;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Ways in which real implementations depart from the standard, or in which it leaves a gap. */
class QuirksTest {
    private final TestTrack track = new TestTrack("2.0.0");
    private final ModelVehicle model = track.model;

    @CanIgnoreReturnValue
    private JsonNode cancel(String id) {
        assertThat(track.cancel(id)).isEqualTo(Answer.ACCEPTED);
        return track.instant("cancelOrder").get(0);
    }

    private JsonNode orderAction() {
        return track.lastOrder().at("/nodes/0/actions/0");
    }

    @Test
    void theDeviationHasTwoSpellings() {
        TestTrack later = new TestTrack("2.1.0");
        track.offerDrive("a", "dock");
        later.offerDrive("a", "dock");

        assertThat(track.lastOrder().at("/nodes/0/nodePosition").propertyNames())
                .contains("allowedDeviationXY", "allowedDeviationXy");
        assertThat(later.lastOrder().at("/nodes/0/nodePosition").propertyNames())
                .doesNotContain("allowedDeviationXy");
    }

    @Test
    void instantActionsAreListedUnderTwoNames() {
        JsonNode message = track.instantMessages.get(0);
        assertThat(message.get("instantActions")).isNotEmpty().isEqualTo(message.get("actions"));
        assertThat(message.at("/actions/0/actionName")).isEqualTo(message.at("/actions/0/actionType"));
        assertThat(new TestTrack("2.1.0").instantMessages.get(0).has("instantActions"))
                .isFalse();
    }

    @Test
    void aStateOverridesAConnectionThatStaysBroken() {
        track.answersRequests = false;
        track.connect();
        track.send("connection", "{\"connectionState\": \"CONNECTIONBROKEN\"}", true);
        track.run(2000);
        assertThat(track.problem).isEqualTo("the vehicle's connection to the broker is CONNECTIONBROKEN");

        track.publishState();
        track.run(2000);
        assertThat(track.leaves).isNotNull();
    }

    @Test
    void aLastWillCountsAlthoughItsHeaderIsOld() {
        track.publishState();
        track.send(
                "connection",
                "{\"headerId\": 0, \"timestamp\": \"1970-01-01\", \"connectionState\": \"CONNECTION_BROKEN\"}",
                false);
        assertThat(track.closed).endsWith("CONNECTION_BROKEN");
    }

    @Test
    void aCancelThatIsNeverAcknowledgedIsRepeatedAndThenConfirmedByStandstill() {
        track.drive("a", "dock");
        JsonNode first = cancel("a");
        track.run(3000);
        assertThat(track.instant("cancelOrder")).containsExactly(first, first);

        model.clearOrder();
        track.run(1500);
        assertThat(track.status("a")).as("the repeat may still be on its way").isEqualTo("RUNNING");
        track.run(1000);
        assertThat(track.status("a")).isEqualTo("CANCELED");
    }

    @Test
    void noCancelIsSentThatCouldHitTheNextOrder() {
        CompletableFuture<Answer> answer = track.offerDrive("a", "B");
        track.cancel("a");
        model.accept(track.lastOrder());
        model.step();
        model.step();
        track.publishState();
        track.cancel("a");

        assertThat(answer).isCompletedWithValue(Answer.ACCEPTED);
        assertThat(track.status("a")).isEqualTo("SUCCEEDED");
        assertThat(track.instant("cancelOrder")).isEmpty();
    }

    @Test
    void anOrderThatFinishesUnderACancelWaitsForThatCancelsEnd() {
        track.drive("a", "B");
        JsonNode cancel = cancel("a");
        track.finish();
        track.run(2000);
        assertThat(track.status("a")).isEqualTo("RUNNING");

        // The standard asks for a failed action; some vehicles give only an error.
        model.addError(
                "noOrderToCancel", "WARNING", "actionId", cancel.get("actionId").asString());
        track.publishState();
        assertThat(track.status("a")).isEqualTo("SUCCEEDED");
    }

    @Test
    void anAcknowledgedCancelIsNotDuplicatedAndOneThatStaysWaitingBlocksNothing() {
        track.drive("a", "dock");
        model.setInstantAction(cancel("a"), "WAITING");
        track.run(5000);
        track.cancel("a");
        assertThat(track.instant("cancelOrder")).hasSize(1);

        model.clearOrder();
        model.setInstantAction(track.instant("cancelOrder").get(0), "WAITING");
        track.run(2000);
        assertThat(track.status("a")).isEqualTo("CANCELED");
        track.drive("b", "dock");
    }

    @Test
    void anOrderWaitsForARunningInstantActionButNotForAStuckRequest() {
        model.setInstantAction(track.instant("stateRequest").get(0), "WAITING");
        track.start("a", "beep", Map.of());
        model.setInstantAction(track.instant("beep").get(0), "RUNNING");
        assertThat(track.offerDrive("b", "dock").join().kind()).isEqualTo(Answer.Kind.RETRY);

        model.setInstantAction(track.instant("beep").get(0), "FINISHED");
        track.drive("b", "dock");
    }

    @Test
    void aCancelCannotStopAnInstantActionAndIsNotHeldUpByOne() {
        track.start("a", "startCharging", Map.of());
        model.setInstantAction(track.instant("startCharging").get(0), "RUNNING");
        track.publishState();
        assertThat(track.cancel("a")).isEqualTo(Answer.ACCEPTED);
        track.run(5000);

        assertThat(track.status("a")).isEqualTo("RUNNING");
        assertThat(track.instant("cancelOrder")).isEmpty();
        assertThat(track.instantMessages)
                .allMatch(message ->
                        message.at("/actions/0/blockingType").asString().equals("NONE"));
    }

    @Test
    void lingeringAndUnrelatedErrorsAreNoRejection() {
        model.addError("noRouteError", "WARNING");
        CompletableFuture<Answer> answer = track.offerDrive("a", "dock");
        model.addError("orderError", "WARNING", "orderId", "wms-7");
        model.addError("validationError", "WARNING", "topic", "instantActions");
        track.run(3000);
        track.accept(answer);
    }

    @Test
    void aRejectionThatPilesUpOnAnEqualOneIsStillSeen() {
        model.addError("noRouteError", "WARNING");
        CompletableFuture<Answer> answer = track.offerDrive("a", "dock");
        model.addError("noRouteError", "WARNING");
        track.run(2000);

        assertThat(answer).isCompletedWithValue(Answer.refused("noRouteError: as the vehicle puts it"));
        assertThat(track.orders).hasSize(1);
    }

    @Test
    void aClearedOrderIdIsAnArrivalAtTheGoalAndARestartElsewhere() {
        track.drive("a", "B");
        model.step();
        model.state.put("orderId", "");
        track.publishState();
        assertThat(track.status("a")).isEqualTo("SUCCEEDED");

        track.drive("b", "dock");
        model.clearOrder();
        model.state.put("orderId", "");
        track.run(2000);
        assertThat(track.closed).contains("may have restarted");
        track.connect();
        assertThat(track.status("b")).isEqualTo("unreported");
    }

    @Test
    void aResultThatWasSeenOutlastsItsExpiryAndOneThatWasNotIsUnknown() {
        track.pick("a");
        model.step();
        model.state.put("driving", true);
        track.publishState();
        model.list("actionStates").removeAll();
        model.state.put("driving", false);
        track.publishState();
        assertThat(track.status("a")).isEqualTo("SUCCEEDED");

        track.start("b", "beep", Map.of());
        model.setInstantAction(track.instant("beep").get(0), "RUNNING");
        track.publishState();
        model.list("actionStates").removeAll();
        track.publishState();
        assertThat(track.closed).contains("no longer shows its action");
    }

    @Test
    void noStateSaysThatAnOrderFailed() {
        track.drive("a", "dock");
        model.clearOrder();
        model.state.put("operatingMode", "MANUAL").put("driving", true);
        track.publishState();
        int requests = track.instantMessages.size();
        track.run(5000);

        assertThat(track.status("a")).isEqualTo("FAILED the vehicle is in MANUAL mode");
        assertThat(track.instantMessages).hasSize(requests);
    }

    @Test
    void aPickThatRunsAfterItsCancelWasConfirmedIsWaitedFor() {
        track.pick("a");
        cancel("a");
        track.carryOutCancel();
        track.publishState();
        track.run(250);
        model.setAction("actionStates", orderAction(), "RUNNING");
        track.publishState();
        track.run(1000);
        assertThat(track.status("a")).isEqualTo("RUNNING");

        model.setAction("actionStates", orderAction(), "FINISHED");
        track.run(2000);
        assertThat(track.status("a")).isEqualTo("SUCCEEDED");
    }

    @Test
    void aRepeatedStartNeverReachesAVehicleThatWouldRunItAgain() {
        track.pick("a");
        track.finish();
        track.drive("b", "B");
        track.finish();
        CompletableFuture<Answer> unacknowledged = track.start("c", "beep", Map.of());
        track.start("c", "beep", Map.of());
        track.run(5000);
        track.start("c", "beep", Map.of());
        track.start("a", "pick", Map.of("loadType", "EPAL"));

        assertThat(unacknowledged.join().message()).contains("did not acknowledge");
        assertThat(track.instant("beep")).hasSize(1);
        assertThat(track.orders).hasSize(2);
    }

    @Test
    void anUnknownInstantActionGetsOnlyAnError() {
        CompletableFuture<Answer> answer = track.start("a", "beep", Map.of());
        model.addError("instantActionError", "WARNING", "actionId", "sortie.a");
        track.publishState();
        assertThat(answer.join().message()).startsWith("instantActionError");
    }

    @Test
    void theStateThatAcceptsAnOrderStillShowsTheLastOnesNode() {
        track.drive("a", "dock");
        track.finish();
        track.accept(track.offerDrive("b", "rack"));
        int sent = track.orders.size();
        track.run(5000);

        assertThat(track.status("b")).isEqualTo("RUNNING");
        assertThat(track.orders).hasSize(sent);
    }

    @Test
    void aNodeThatStaysListedAfterTheOrderIsNoWork() {
        track.drive("a", "B");
        JsonNode last = model.list("nodeStates").get(0);
        model.step();
        model.list("nodeStates").add(last);
        track.publishState();

        assertThat(track.status("a")).isEqualTo("SUCCEEDED");
        track.drive("b", "C");
    }

    @Test
    void aVehicleThatNeverSaysThatItDrivesIsJudgedByItsPosition() {
        track.drive("a", "dock");
        cancel("a");
        track.carryOutCancel();
        for (int i = 1; i < 8; i++) {
            model.position.put("x", i * 0.1);
            track.publishState();
            track.run(250);
        }
        assertThat(track.status("a")).isEqualTo("RUNNING");
        track.run(1000);
        assertThat(track.status("a")).isEqualTo("CANCELED");
    }

    @Test
    void statesAreReadLenientlyButAnEmptyOrRetainedOneIsNoState() {
        track.drive("a", "dock");
        track.send("state", "{}", false);
        track.send("state", "{\"orderId\": \"older\"}", true);
        model.state
                .put("timestamp", "2025-01-01T10:00:00")
                .putNull("velocity")
                .putNull("loads")
                .putObject("errors");
        model.state.putObject("batteryState").put("batteryCharge", "55.5").putNull("reach");
        track.publishState();

        assertThat(track.closed).isNull();
        assertThat(track.telemetry).containsEntry("battery", 55.5);
        assertThat(track.status("a")).isEqualTo("RUNNING");
    }

    @Test
    void theOptionsDeclareWhatAFactsheetDoesNot() {
        TestTrack declared = new TestTrack("2.0.0", "actions", """
                [{"actionType": "lift", "actionScopes": ["NODE"], "actionParameters": [{"key": "to", "valueDataType": "ARRAY"}]}]""");
        declared.send("factsheet", "{\"headerId\": 1, \"protocolFeatures\": null}", false);
        declared.start("a", "lift", Map.of("to", "[1, 2]"));

        assertThat(declared.leaves.stream().map(Report.Leaf::id))
                .contains("lift")
                .doesNotContain("pick");
        assertThat(declared.lastOrder()
                        .at("/nodes/0/actions/0/actionParameters/0/value")
                        .toString())
                .isEqualTo("[1,2]");
    }
}
