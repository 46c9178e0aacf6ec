package dev.sortie.adapter.vda5050;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.robot.Answer;
import dev.sortie.testing.ModelVehicle;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** No success without proof, no command from a replica that may have lost the vehicle, and no stop given up. */
class OrderSafetyTest {
    private final TestTrack track = new TestTrack("2.1.0");
    private final ModelVehicle model = track.model;

    /** Drives to a node that requires a pick, and returns that action, which has this status on arrival. */
    private JsonNode arriveWithPick(String status) {
        track.layout = track.layout.replaceAll(
                "(\"nodeId\": \"B\".*\"vehicleTypeId\": \"acme.virtual\")",
                "$1, \"actions\": [{\"actionType\": \"pick\", \"requirementType\": \"REQUIRED\", \"blockingType\": \"HARD\"}]");
        track.drive("a", "B");
        JsonNode pick = track.lastOrder().at("/nodes/1/actions/0");
        model.step();
        model.setAction("actionStates", pick, status);
        track.publishState();
        return pick;
    }

    private void cancelAndConfirm() {
        track.drive("a", "dock");
        track.cancel("a");
        track.carryOutCancel();
    }

    private void assertRunsWhileChanging(String coordinate) {
        for (int i = 1; i < 8; i++) {
            model.position.put(coordinate, i * 0.1);
            track.publishState();
            track.run(250);
            assertThat(track.status("a")).isEqualTo("RUNNING");
        }
        track.run(1000);
        assertThat(track.status("a")).startsWith("CANCELED");
    }

    @ParameterizedTest
    @ValueSource(strings = {"RUNNING", "FAILED"})
    void aRequiredActionThatIsDroppedUnfinishedFailsTheDrive(String status) {
        arriveWithPick(status);
        model.list("actionStates").removeAll();
        model.state.put("operatingMode", status.equals("RUNNING") ? "MANUAL" : "AUTOMATIC");
        track.publishState();
        track.run(2000);
        assertThat(track.status("a"))
                .isEqualTo(status.equals("RUNNING") ? "FAILED the vehicle is in MANUAL mode" : "FAILED pick failed");
    }

    @Test
    void aRequiredActionThatHasFailedStaysFailed() {
        model.setAction("actionStates", arriveWithPick("FAILED"), "FINISHED");
        track.run(2000);
        assertThat(track.status("a")).isEqualTo("FAILED pick failed");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRestartedSortieNeedsToSeeTheRequiredActionFinished(boolean shown) {
        model.setAction("actionStates", arriveWithPick("RUNNING"), "FINISHED");
        model.list("actionStates").removeIf(each -> !shown);
        track.connect();
        track.run(2000);
        assertThat(track.status("a")).startsWith(shown ? "SUCCEEDED" : "CANCELED");
    }

    @Test
    void aPlanThatOutlastsTheDeadlineIsPutOffAndNotTakenForTheNext() {
        track.storeHangs = true;
        CompletableFuture<Answer> late = track.offerDrive("a", "dock");
        track.run(5000);
        assertThat(late).isCompletedWithValueMatching(answer -> answer.kind() == Answer.Kind.RETRY);

        track.offerDrive("a", "dock");
        track.answerFromStore();
        assertThat(track.orders).isEmpty();
        track.answerFromStore();
        assertThat(track.orders).hasSize(1);
    }

    @Test
    void noOrderIsSentOnAStateThatGrewOldDuringPlanning() {
        track.storeHangs = true;
        CompletableFuture<Answer> answer = track.offerDrive("a", "dock");
        track.answersRequests = false;
        track.run(2000);
        track.answerFromStore();
        assertThat(track.orders).isEmpty();
        assertThat(answer.join().kind()).isEqualTo(Answer.Kind.RETRY);
    }

    @ParameterizedTest
    @ValueSource(strings = {"state", "tick", "heartbeat", "cancel", "start"})
    void aReplicaThatWasFrozenSendsNothingWhateverItDoesFirst(String first) {
        track.drive("a", "dock");
        int sent = track.orders.size() + track.instantMessages.size();
        track.freeze(10_000);
        switch (first) {
            case "tick" -> track.vehicle.tick();
            case "heartbeat" -> track.vehicle.heartbeat();
            case "cancel" -> track.cancel("a");
            case "start" -> track.start("b", "beep", Map.of());
            default -> {}
        }
        model.step();
        track.publishState();
        assertThat(track.orders.size() + track.instantMessages.size()).isEqualTo(sent);
        assertThat(track.closed).contains("Sortie stalled");
    }

    @Test
    void theConnectionEndsWhenHeartbeatsDo() {
        track.drive("a", "dock");
        track.run(250);
        track.heartbeats = false;
        track.run(3500);
        assertThat(track.closed).contains("Sortie stalled");
    }

    @ParameterizedTest
    @ValueSource(strings = {"cancel", "horizon"})
    void nothingIsReleasedWhileTheVehicleBrakesForSomebodyElse(String sign) {
        track.drive("a", "dock");
        if (sign.equals("cancel")) {
            model.setInstantAction(
                    ModelVehicle.JSON.readTree("{\"actionId\": \"panel-1\", \"actionType\": \"cancelOrder\"}"),
                    "RUNNING");
        } else {
            List.of("nodeStates", "edgeStates")
                    .forEach(list -> model.list(list)
                            .removeIf(each -> !each.get("released").asBoolean()));
        }
        model.step();
        track.publishState();
        track.run(5000);
        assertThat(track.orders).hasSize(1);
        assertThat(track.instant("cancelOrder")).isEmpty();
    }

    @Test
    void theCancelOfAnEarlierOrderHoldsNothingUp() {
        TestTrack three = new TestTrack("3.0.0");
        three.model.setInstantAction(
                ModelVehicle.JSON.readTree("{\"actionId\": \"panel-1\", \"actionType\": \"cancelOrder\"}"), "FINISHED");
        three.drive("a", "dock");
        three.finish();
        assertThat(three.status("a")).isEqualTo("SUCCEEDED");
    }

    @Test
    void aReconnectDoesNotSkipTheStandstill() {
        cancelAndConfirm();
        track.connect();
        assertRunsWhileChanging("x");
    }

    @Test
    void turningOnTheSpotIsNoStandstill() {
        cancelAndConfirm();
        assertRunsWhileChanging("theta");
    }

    @ParameterizedTest
    @ValueSource(strings = {"vx", "omega"})
    void creepingIsNoStandstill(String velocity) {
        cancelAndConfirm();
        model.state.putObject("velocity").put(velocity, -0.06);
        track.run(3000);
        assertThat(track.status("a")).isEqualTo("RUNNING");
        model.state.putObject("velocity").put(velocity, 0.001);
        track.run(2000);
        assertThat(track.status("a")).isEqualTo("CANCELED");
    }

    @Test
    void refusedCancelsGoOnSlowlyAndAtOnceWhenTheModeChanges() {
        track.drive("a", "dock");
        model.state.put("operatingMode", "MANUAL");
        for (int second = 0; second < 100; second++) {
            track.instant("cancelOrder").forEach(cancel -> model.setInstantAction(cancel, "FAILED"));
            track.publishState();
            track.run(1000);
        }
        int sent = track.instant("cancelOrder").size();
        assertThat(sent).isBetween(11, 15);

        model.state.put("operatingMode", "AUTOMATIC");
        track.publishState();
        assertThat(track.instant("cancelOrder")).hasSize(sent + 1);
    }

    @Test
    void aVehicleThatKeepsEveryRequestIsAskedLessWhileNothingChanges() {
        track.listsRequests = true;
        track.drive("a", "dock");
        model.state.put("driving", false).put("paused", true);
        track.run(300_000);
        assertThat(model.list("actionStates").size()).isBetween(20, 60);
        assertThat(track.closed).isNull();
    }

    @Test
    void pollingEndsBeforeItFillsTheStateButAStopIsStillChecked() {
        track.listsRequests = true;
        track.drive("a", "dock");
        for (int i = 0; i < 20; i++) {
            track.run(20_000);
            track.publishState();
        }
        assertThat(model.list("actionStates").size()).isEqualTo(300);

        track.cancel("a");
        track.carryOutCancel();
        track.publishState();
        model.position.put("x", 0.5);
        track.run(750);
        assertThat(track.status("a")).isEqualTo("RUNNING");
        track.run(1000);
        assertThat(track.status("a")).isEqualTo("CANCELED");
    }

    @Test
    void aCancelIsNotConfirmedWhileARepeatOfTheOrderMayBeOnItsWay() {
        CompletableFuture<Answer> answer = track.offerDrive("a", "dock");
        track.run(4000);
        assertThat(track.orders).hasSize(3);
        track.cancel("a");
        track.run(1000);

        track.accept(answer);
        assertThat(track.instant("cancelOrder")).hasSize(1);
    }

    @Test
    void aRejectionThatOnlyOneStateShowsIsStillARejection() {
        CompletableFuture<Answer> answer = track.offerDrive("a", "dock");
        model.addError("noRouteError", "WARNING");
        track.publishState();
        model.list("errors").removeAll();
        track.publishState();
        track.run(5000);

        assertThat(track.orders).hasSize(1);
        assertThat(answer).isCompletedWithValue(Answer.refused("noRouteError: as the vehicle puts it"));
    }

    @Test
    void anOrderIsNotRepeatedAfterAPersonHasTakenOver() {
        track.offerDrive("a", "dock");
        model.state.put("operatingMode", "MANUAL");
        track.publishState();
        track.run(3000);
        model.state.put("operatingMode", "AUTOMATIC");
        track.publishState();
        track.run(5000);

        assertThat(track.orders).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"reconnect", "turn"})
    void theLastNodeOfTheOrderBeforeIsNoArrivalAfterACancel(String kind) {
        boolean turn = kind.equals("turn");
        track.layout =
                track.layout.replaceAll("(\"nodeId\": \"I\".*\"vehicleTypeId\": \"acme.virtual\")", "$1, \"theta\": 3");
        model.state.put("lastNodeId", "I").put("lastNodeSequenceId", 2);
        model.position.put("x", turn ? 0 : 3).put("y", 3);
        track.accept(track.offerDrive("a", "I"));
        track.cancel("a");
        track.carryOutCancel();
        if (!turn) {
            track.connect();
        }
        track.run(2000);

        assertThat(track.status("a")).startsWith("CANCELED");
    }

    @Test
    void aFlagCountsAlsoAsPythonSpellsIt() {
        cancelAndConfirm();
        model.state.put("driving", "True");
        model.position.put("positionInitialized", "False");
        track.run(3000);

        assertThat(track.status("a")).isEqualTo("RUNNING");
        assertThat(track.telemetry).containsEntry("Localized", false);
    }
}
