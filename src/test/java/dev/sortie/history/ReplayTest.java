package dev.sortie.history;

import static dev.sortie.testing.Client.tree;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Client;
import dev.sortie.testing.Service;
import dev.sortie.testing.TestRobot;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ReplayTest {
    private static final AtomicInteger ROBOTS = new AtomicInteger();
    private static final String ERRAND = "<Sequence><Script code='n := 2'/><Work ms='20' value='{n}' result='{got}'/>"
            + "<Sleep msec='300'/><Announce text='done'/></Sequence>";

    private static Client api;
    private static String errand;

    @BeforeAll
    static void runErrand() {
        api = Service.shared().client();
        errand = submit(tree(ERRAND));
        api.awaitState(errand, "SUCCEEDED");
    }

    @Test
    void aMissionRepeatsItsRecord() {
        JsonNode report = assertMatches(errand, tree(ERRAND));

        assertThat(report.get("ticks")).isEqualTo(api.mission(errand).get("ticks"));
        assertThat(api.json("POST", "/missions/" + errand + "/replay", Map.of()).expect(200))
                .isEqualTo(report);
    }

    @Test
    void nodesMayBeRearrangedAndRenamed() {
        String wrapped = ERRAND.replace("<Sequence>", "<Sequence name='new'><AlwaysSuccess/><Sequence>")
                .replace("</Sequence>", "</Sequence></Sequence>");

        assertThat(edited(errand, wrapped).get("matches").asBoolean()).isTrue();
    }

    @Test
    void anotherInputShowsAsExpectedAgainstActual() {
        JsonNode report = edited(errand, ERRAND.replace("done", "over"));

        assertThat(report.get("matches").asBoolean()).isFalse();
        assertThat(report.at("/difference/in").asString()).isEqualTo("commands");
        assertThat(report.at("/difference/expected/0/inputs/text").asString()).isEqualTo("done");
        assertThat(report.at("/difference/actual/0/inputs/text").asString()).isEqualTo("over");
    }

    @Test
    void anEarlierDeadlineShowsWhereTheMissionSlept() {
        JsonNode early = edited(errand, ERRAND.replace("300", "100")).get("difference");
        JsonNode late = edited(errand, ERRAND.replace("300", "90000")).get("difference");

        assertThat(early.get("message").asString())
                .startsWith("The replay starts Announce")
                .endsWith("gives no command.");
        assertThat(late.at("/expected/0/start").asString()).isEqualTo("Announce");
        assertThat(late.get("timeMs").asLong() - early.get("timeMs").asLong()).isGreaterThanOrEqualTo(200);
    }

    @Test
    void aDifferentEntryIsFollowedToItsConsequence() {
        JsonNode report = edited(
                errand,
                ERRAND.replace("<Sleep", "<Script code='n := 3'/><Sleep").replace("'done'", "'{n}'"));

        assertThat(report.at("/difference/actual/n").asInt()).isEqualTo(3);
        assertThat(report.at("/consequence/in").asString()).isEqualTo("commands");
    }

    @Test
    void aLeafThatNothingProvidesCountsAsACommand() {
        JsonNode report = edited(errand, ERRAND.replace("<Sleep", "<Wave/><Sleep"));

        assertThat(report.at("/difference/actual/0/start").asString()).isEqualTo("Wave");
    }

    @Test
    void telemetryThatWasNotRecordedIsNamed() {
        JsonNode report = edited(errand, ERRAND.replace("<Sleep", "<ScriptCondition code='robot.battery > 5'/><Sleep"));

        assertThat(report.get("matches").asBoolean()).isFalse();
        assertThat(report.get("unrecordedTelemetry").toString()).isEqualTo("[\"battery\"]");
    }

    @Test
    void aTreeThatCannotTakeOverHasNotBeenCompared() {
        JsonNode report = api.xml("POST", "/missions/" + errand + "/replay?fromTick=2", tree("<Announce text='done'/>"))
                .expect(200);

        assertThat(report.get("matches").isNull()).as("%s", report).isTrue();
        assertThat(report.has("difference")).isFalse();
        assertThat(report.get("incomplete").asString()).contains("cannot take over after tick 1");
    }

    @Test
    void anEditedTreeWithErrorsIsRefused() {
        JsonNode problem = api.xml("POST", "/missions/" + errand + "/replay", tree("<Sequence/>"))
                .expect(422);

        assertThat(problem.at("/diagnostics/0/code").asString()).isEqualTo("children");
        api.post("/missions/none/replay").expect(404);
    }

    @Test
    void pausesAnswersWritesAndACancelAreRepeated() {
        String xml = tree("""
                <Sequence>
                  <AskOperator question='Go?' options='yes;no' answer='{said}'/>
                  <Parallel>
                    <Work ms='600000' value='{order.bay}' _onHalted='stopped := said'/>
                    <ReactiveSequence><PathClear _safety='true'/><Sleep msec='600000' _while='order.count != 2.5'/></ReactiveSequence>
                  </Parallel>
                </Sequence>""");
        String id = submit(xml);
        String path = "/missions/" + id;
        api.awaitAt(path, mission -> mission.get("questions").size() == 1);
        api.json("PATCH", path + "/blackboard", Map.of("order", Map.of("bay", List.of(7, "b"), "count", 1)))
                .expect(200);
        api.json("POST", path + "/answer", Map.of("answer", "yes")).expect(200);
        awaitAction(id, "RUNNING");
        api.post(path + "/pause").expect(200);
        awaitAction(id, "SUSPENDED");
        api.json("PATCH", path + "/blackboard", Map.of("order", Map.of("bay", 1, "count", 2.5)))
                .expect(200);
        assertMatches(id, xml);
        api.post(path + "/resume").expect(200);
        awaitAction(id, "RUNNING");
        api.post(path + "/cancel").expect(200);

        assertThat(api.awaitState(id, "CANCELED").at("/blackboard/stopped").asString())
                .isEqualTo("yes");
        assertMatches(id, xml);
    }

    @Test
    void aLostLinkIsRepeated() {
        try (TestRobot robot = new TestRobot()) {
            api.json("PUT", "/robots/replay-link", Map.of("adapter", "http", "url", robot.serveHttp()))
                    .expect(201);
            api.awaitAt(
                    "/robots/replay-link", found -> found.get("link").asString().equals("ONLINE"));
            String xml = tree("<ReactiveSequence><ScriptCondition code='robot.battery > 1'/>"
                    + "<Timeout msec='60000'><Work ms='700'/></Timeout></ReactiveSequence>");
            String id = api.submit(xml, "robot=replay-link");
            awaitAction(id, "RUNNING");
            robot.live.setReachable(false);
            api.awaitAt(
                    "/missions/" + id,
                    mission -> mission.path("waitingFor").asString("").equals("link"));
            robot.live.setReachable(true);
            api.awaitState(id, "SUCCEEDED");

            assertMatches(id, xml);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<Work ms='1' fail='true'/>",
                "<Timeout msec='30'><Work ms='600000'/></Timeout>",
                "<Parallel><Work ms='600000'/><Delay delay_msec='30'><Script code='x := missing'/></Delay></Parallel>",
                "<Sequence><Script code='n := 0'/><KeepRunningUntilFailure><ScriptCondition code='n &lt; 20' _post='n += 1'/></KeepRunningUntilFailure></Sequence>"
            })
    void failuresAreRepeated(String nodes) {
        String id = submit(tree(nodes));
        api.awaitState(id, "FAILED");

        assertMatches(id, tree(nodes));
    }

    private static String submit(String xml) {
        String robot = "replay-" + ROBOTS.incrementAndGet();
        api.json("PUT", "/robots/" + robot, Map.of("adapter", "sim")).expect(201);
        return api.submit(xml, "robot=" + robot);
    }

    private static void awaitAction(String id, String phase) {
        api.awaitAt(
                "/missions/" + id,
                mission -> mission.at("/actions/0/state").asString("").equals(phase));
    }

    private static JsonNode edited(String id, String nodes) {
        return api.xml("POST", "/missions/" + id + "/replay", tree(nodes)).expect(200);
    }

    /** Replays the mission by itself, and beside a copy of its tree. */
    private static JsonNode assertMatches(String id, String xml) {
        JsonNode report = api.post("/missions/" + id + "/replay").expect(200);
        JsonNode beside = api.xml("POST", "/missions/" + id + "/replay", xml).expect(200);
        assertThat(List.of(report, beside))
                .allMatch(found -> found.get("matches").asBoolean(false));
        return report;
    }
}
