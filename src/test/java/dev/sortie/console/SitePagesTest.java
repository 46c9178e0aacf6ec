package dev.sortie.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.sortie.testing.Client.tree;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.BoundingBox;
import dev.sortie.console.ConsoleService.User;
import dev.sortie.testing.Client;
import dev.sortie.testing.TestRobot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

class SitePagesTest {
    private final Client api = ConsoleService.api();

    @AutoClose
    private final ShownMissions missions = new ShownMissions();

    @AutoClose
    private final Tab tab = new Tab();

    private final Page page = tab.page;

    @ParameterizedTest
    @EnumSource(names = {"VIEWER", "OPERATOR"})
    void poolsAndResourcesShowWhoWaitsAndOnlyAnOperatorReleases(User user) {
        String lift = "lift-of-" + user.role();
        Map<String, String> labels = Map.of("team", user.role());
        String inside = missions.robot(user.role() + "-10", labels);
        String outside = missions.robot(user.role() + "-9", labels);
        keep(lift, inside);
        String waiter = missions.submit(
                "<WithResource name='" + lift + "'><Work/></WithResource>", Map.of("robot", outside, "name", "Linen"));
        String meals = missions.submit(
                "<Dock/>", Map.of("name", "Meals", "pool", Map.of("labels", labels, "when", "robot.battery > 200")));

        tab.as(user).open("/site/pools");
        Locator pool = tab.labelled("team:" + user.role());
        assertThat(pool).containsText("2 robots: 1 free, 1 on a mission");
        assertThat(pool.locator(".members a")).hasText(new String[] {outside, inside});
        assertThat(pool).containsText("No robot of the pool meets 'when'");
        assertThat(pool.getByText("Meals")).hasAttribute("href", "#/missions/" + meals);
        assertFits();

        tab.link("Resources").click();
        tab.labelled("Find a resource").fill(lift);
        assertThat(page.locator(".site-cards > li")).hasCount(1);
        assertThat(tab.labelled("Kept by a robot that may still be inside")).containsText(inside);
        assertThat(tab.labelled("Waiting, in this order")).containsText(outside + " · Linen");
        assertFits();
        if (user == User.OPERATOR) {
            tab.button("Release").click();
            tab.button("Release it").click();
        } else {
            assertThat(tab.button("Release")).hasCount(0);
            api.post("/resources/" + lift + "/release").expect(200);
        }
        api.awaitState(waiter, "SUCCEEDED");
        assertThat(tab.labelled(lift)).containsText("Free");
    }

    @Test
    void aReleaseIsWithdrawnWhenItsGrantHasEnded() {
        String robot = missions.robot("keeper");
        keep("sluice", robot);
        tab.as(User.OPERATOR).open("/site/resources?find=sluice");
        tab.button("Release").click();

        api.post("/resources/sluice/release").expect(200);
        keep("sluice", robot);

        assertThat(page.locator("#toasts")).containsText("nothing was done");
        assertThat(page.locator("dialog")).hasCount(0);
        assertEquals(1, api.get("/resources/sluice").json().get("holders").size());
        api.post("/resources/sluice/release").expect(200);
    }

    @Test
    void aScheduleShowsItsNextTimeAndWhyOneWasSkipped() {
        String name = "rounds";
        String path = "/schedules/" + name;
        api.json("PUT", path, Map.of("cron", "* * * * * *", "mission", Map.of("tree", tree("<Sleep msec='600000'/>"))))
                .expect(201);
        tab.as(User.VIEWER).open("/site/schedules?find=" + name);

        assertThat(tab.labelled(name)).containsText(Pattern.compile("Next \\d\\d:\\d\\d:\\d\\d"));
        assertThat(tab.labelled("Last skipped")).containsText("skipped (unfinished)");
        assertThat(tab.labelled("Last skipped")).containsText("The previous mission has not ended.");
        tab.button("Latest times").click();
        String mission = api.get(path).json().get("lastMission").asString();
        assertThat(tab.link("fired")).hasAttribute("href", "#/missions/" + mission);
        assertFits();
        api.delete(path);
        api.post("/missions/" + mission + "/cancel").expect(200);
    }

    @Test
    void thePlanPutsRobotsAtTheirPosesOnTheirOwnMap() throws IOException {
        api.send("PUT", "/layouts/site", "application/json", Files.readAllBytes(Path.of("trees/vda5050/hall.lif.json")))
                .expect(201);
        try (TestRobot here = new TestRobot();
                TestRobot elsewhere = new TestRobot()) {
            JsonNode plan = api.get("/layouts/site/plan").json();
            JsonNode station = plan.at("/stations/2");
            JsonNode node = plan.get("nodes")
                    .valueStream()
                    .filter(each -> each.get("id").equals(station.at("/nodes/0")))
                    .findFirst()
                    .orElseThrow();
            here.live.sense(
                    "pose",
                    Map.of("x", node.get("x").asDouble(), "y", node.get("y").asDouble(), "theta", 0, "map", "hall"));
            elsewhere.live.sense("pose", Map.of("x", 1, "y", 1, "map", "roof"));
            api.json("PUT", "/robots/agv-1", Map.of("adapter", "http", "url", here.serveHttp()))
                    .expect(201);
            api.json("PUT", "/robots/agv-2", Map.of("adapter", "http", "url", elsewhere.serveHttp()))
                    .expect(201);
            api.awaitAt("/robots/agv-2", robot -> robot.get("telemetry").has("pose"));
            tab.as(User.VIEWER).open("/site?layout=site");

            tab.labelled("agv-1, Free").click();
            assertThat(tab.labelled("Robot")).containsText("agv-1");
            BoundingBox robot =
                    page.locator(".plan-robot.selected circle").first().boundingBox();
            BoundingBox rack = page.locator(
                            ".station",
                            new Page.LocatorOptions()
                                    .setHasText(station.get("id").asString()))
                    .locator("rect")
                    .boundingBox();
            assertEquals(rack.x + rack.width / 2, robot.x + robot.width / 2, 1);
            assertEquals(rack.y + rack.height / 2, robot.y + robot.height / 2, 1);
            assertThat(page.locator(".plan-robot")).hasCount(1);
            assertFits();

            tab.labelled("Layout").selectOption("-");
            tab.labelled("Map").selectOption("roof");
            assertThat(page.locator(".plan-robot")).hasAccessibleName("agv-2, Free");
            assertThat(page.locator(".station")).hasCount(0);

            String paused = missions.submit("<Sleep msec='600000'/>", Map.of("robot", "agv-2"));
            api.awaitState(paused, "RUNNING");
            api.post("/missions/" + paused + "/pause").expect(200);
            assertThat(page.locator(".plan-robot")).hasAccessibleName("agv-2, Paused");
            page.locator(".plan").click(new Locator.ClickOptions().setPosition(5, 5));
            here.live.sense("pose", Map.of("x", 1, "y", 1, "map", "roof"));
            assertThat(page.locator(".plan-group")).hasAccessibleName("2 robots: 1 free, 1 paused");
            api.post("/missions/" + paused + "/cancel").expect(200);
            api.awaitState(paused, "CANCELED");
        } finally {
            List.of("/robots/agv-1", "/robots/agv-2", "/layouts/site").forEach(api::delete);
        }
    }

    /** Leaves a resource with a robot whose mission was cancelled inside it. */
    private void keep(String resource, String robot) {
        api.json("PUT", "/resources/" + resource, Map.of());
        String id = missions.running(
                "<WithResource name='" + resource + "'>" + ShownMissions.ENDLESS + "</WithResource>", robot);
        api.post("/missions/" + id + "/cancel").expect(200);
        api.awaitAt(
                "/resources/" + resource, found -> found.at("/holders/0/kept").asBoolean(false));
    }

    private void assertFits() {
        tab.wide(1280).assertFitsItsWidth();
        tab.wide(390).assertFitsItsWidth();
    }
}
