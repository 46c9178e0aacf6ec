package dev.sortie.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.sortie.console.ConsoleService.User.OPERATOR;
import static dev.sortie.console.ConsoleService.User.VIEWER;
import static dev.sortie.testing.Client.tree;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.sortie.testing.Client;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SearchPagesTest {
    private static final String WAITS = tree("<Sleep msec='600000'/>");

    private final Client api = ConsoleService.api();

    @AutoClose
    private final Tab tab = new Tab();

    private final Page page = tab.page;
    private final Locator names = page.locator("tbody a");

    @Test
    void theAddressOfTheFirstReleaseLeadsToTheListWhosePagesSurviveBack() {
        api.json("PUT", "/robots/paged", Map.of("adapter", "sim")).expect(201);
        api.post("/robots/paged/hold").expect(200);
        IntStream.range(0, 52).forEach(n -> api.submit(WAITS, "robot=paged&name=paged-" + n));
        tab.as(VIEWER).open("/?state=QUEUED&robot=paged");

        assertThat(names.first()).hasText("paged-51");
        tab.button("Older").click();
        assertThat(names.first()).hasText("paged-26");
        tab.button("Older").click();
        tab.link("paged-0").click();
        assertThat(page.locator("h1")).hasText("paged-0");
        page.goBack();
        tab.button("Newer").click();
        assertThat(names.first()).hasText("paged-26");
        api.json("POST", "/missions/batch", Map.of("filter", Map.of("robot", "paged"), "command", "cancel"));
        api.post("/robots/paged/resume").expect(200);
    }

    @Test
    void aBatchReachesOnlyTheMissionsThatWereShown() {
        String shown = api.submit(WAITS, "name=linen-shown");
        tab.as(OPERATOR).open("/missions");
        tab.labelled("Name").fill("LINEN-");
        tab.button("Cancel…").click();
        assertThat(page.locator("dialog li")).containsText(new String[] {"linen-shown"});
        assertThat(page.locator("dialog p")).containsText("may move the robot");
        String late = api.submit(WAITS, "name=linen-late");
        tab.button("Cancel 1 mission").click();

        assertThat(tab.labelled("Outcome")).hasText("Canceled 1 mission.");
        api.awaitState(shown, "CANCELED");
        assertEquals("RUNNING", api.mission(late).get("state").asString());
        tab.button("Resume…").click();
        assertThat(tab.labelled("Outcome")).containsText("There is no mission to resume");
        api.post("/missions/" + late + "/cancel").expect(200);

        Map.of(
                        "robto=sim-1",
                        "“robto”, which is no filter",
                        "label=a:1&label=b:2",
                        "“label” more than once",
                        "createdBefore=noon",
                        "“noon”, which is no time",
                        "robot=",
                        "“robot” is empty")
                .forEach((query, error) -> {
                    tab.open("/missions?" + query);
                    assertThat(page.locator("main")).containsText(error);
                    assertThat(tab.button("Cancel…")).hasCount(0);
                });
    }

    @Test
    void aBatchResumeTellsWhichMissionsStayStillOrWaitForADecision() {
        try (ShownMissions missions = new ShownMissions()) {
            String held = missions.robot("resumed-1");
            String moved = missions.robot("resumed-2");
            for (String robot : List.of(held, moved)) {
                api.awaitState(
                        missions.submit(
                                ShownMissions.ENDLESS, Map.of("robot", robot, "name", "towels " + "W".repeat(190))),
                        "RUNNING");
                api.awaitAt(
                        "/missions/"
                                + api.get("/robots/" + robot)
                                        .json()
                                        .get("mission")
                                        .asString(),
                        mission -> mission.at("/actions/0/state").asString("").equals("RUNNING"));
            }
            api.post("/robots/" + held + "/hold").expect(200);
            api.awaitState(
                    missions.submit("<Work ms='1'/>", Map.of("robot", moved, "priority", 5, "preempt", true)),
                    "SUCCEEDED");
            api.awaitAt(
                    "/missions?name=towels&state=PAUSED&waitingFor=hold,operator",
                    found -> found.get("items").size() == 2);
            tab.as(OPERATOR).wide(390).open("/missions?name=towels");
            assertTrue(names.first().boundingBox().height < 50, "A long name takes two lines");

            tab.button("Resume…").click();

            assertThat(page.locator("dialog p")).containsText("1 mission goes on at once");
            assertThat(page.locator("dialog p")).containsText("1 mission will stay still");
            assertThat(page.locator("dialog li")).containsText(new String[] {
                "To decideresumed-2 · Another mission has moved the robot", "Waiting for its robot to be resumed"
            });
        }
        api.post("/robots/resumed-1/resume").expect(200);
    }

    @Test
    void filtersNarrowTheListAndAChartLeadsToTheFailingNode() {
        api.xml("PUT", "/trees/charted", tree("""
                        <Sequence>
                          <ScriptCondition name="has load" code="n > 0"/>
                          <ScriptCondition name="has room" code="n > 1"/>
                        </Sequence>""")).expect(201);
        for (int n : new int[] {0, 1, 1, 2}) {
            api.json(
                            "POST",
                            "/missions",
                            Map.of(
                                    "treeName",
                                    "charted",
                                    "name",
                                    "charted-" + n,
                                    "blackboard",
                                    Map.of("n", n),
                                    "labels",
                                    Map.of("n", "" + n)))
                    .expect(201);
        }
        api.awaitAt(
                "/missions?tree=charted&state=FAILED,SUCCEEDED",
                found -> found.get("items").size() == 4);
        tab.as(VIEWER).open("/missions");
        tab.button("More filters").click();
        fill("Library tree", "charted");
        assertThat(names).hasCount(4);
        fill("Label", "n");
        assertThat(tab.labelled("Missions")).containsText("must be key:value");
        fill("Label", "n:2");
        assertThat(names).hasText("charted-2");
        fill("Submitted before", "2020-01-01T00:00");
        assertThat(tab.labelled("Missions")).containsText("No mission fits");
        page.reload();
        assertThat(tab.labelled("Submitted before")).hasValue("2020-01-01T00:00");
        fill("Submitted before", "");
        fill("Label", "");
        assertEquals("undefined", page.evaluate("typeof Chart"));

        tab.link("Statistics").click();
        assertThat(tab.labelled("By library tree").locator("td")).containsText(new String[] {"charted", "3", "0", "1"});
        tab.labelled("Where missions fail, as a chart").click(new Locator.ClickOptions().setPosition(300, 14));
        assertThat(page.locator(".missions a")).hasText(new String[] {"charted-1", "charted-1"});
        names.first().click();
        assertThat(tab.selectedNode()).hasAccessibleName("has room, Failure");
    }

    private void fill(String label, String text) {
        tab.labelled(label).fill(text);
        tab.labelled(label).blur();
    }
}
