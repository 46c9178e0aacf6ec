package dev.sortie.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.sortie.console.ConsoleService.User.ADMIN;
import static dev.sortie.console.ConsoleService.User.OPERATOR;
import static dev.sortie.testing.Client.tree;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import com.microsoft.playwright.APIResponse;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import dev.sortie.testing.Client;
import dev.sortie.testing.SortieProcess;
import dev.sortie.testing.TestRobot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RobotPagesTest {
    private final Client api = ConsoleService.api();

    @AutoClose
    private final Tab tab = new Tab();

    private final Page page = tab.page;

    @Test
    void aRobotAndThenTheFleetAreHeldAndResumed() {
        for (String id : List.of("card-20", "card-10", "card-2")) {
            api.json("PUT", "/robots/" + id, Map.of("adapter", "sim")).expect(201);
        }
        String id = api.submit(tree("<Work ms='600000'/>"), "robot=card-2");
        tab.wide(390).as(OPERATOR).open("/robots?find=card-");
        assertThat(page.locator(".robot-name")).hasText(new String[] {"card-2", "card-10", "card-20"});
        Locator card = tab.labelled("card-2");

        tab.button("Drain card-2").click();
        tab.labelled("Reason (optional)").press("Enter");
        assertThat(card).containsText("Draining");
        tab.button("Hold card-2").click();
        page.keyboard().type("A loose wheel\n");
        assertThat(card).containsText("by operator: A loose wheel.");
        api.awaitState(id, "PAUSED");
        tab.button("Resume card-2").click();
        api.awaitState(id, "RUNNING");
        tab.open("/missions/" + id);
        tab.link("card-2").click();
        assertThat(page.locator(".robot-name")).hasText(new String[] {"card-2"});

        try {
            // The first request hangs, as at a frozen replica.

            tab.button("Hold fleet").click();
            tab.withoutAnAnswer("**/fleet/hold", () -> page.keyboard().press("Enter"));
            tab.button("Hold fleet").click();
            page.keyboard().type("A spill\n");
            // Playwright lets the second request through only while the test waits on the page.
            assertThat(card).containsText("Fleet hold");
            api.awaitState(id, "PAUSED");
            assertThat(tab.button("Resume card-2")).isDisabled();
            tab.link("Submit").click();
            assertThat(page.locator("#banners")).containsText("The fleet is held");
            assertThat(page.locator("#banners")).containsText("A spill");
            tab.button("Resume the fleet").click();
            tab.button("Resume all robots").click();
            assertThat(page.locator("#banners")).isEmpty();
            api.awaitState(id, "RUNNING");
        } finally {
            api.post("/fleet/resume");
            api.post("/missions/" + id + "/cancel");
        }
    }

    @Test
    void anAdminAddsRobotsAndSeesWhyOneDoesNotConnect() {
        tab.as(ADMIN).open("/robots");
        tab.link("Add a robot").click();
        tab.labelled("Name").fill("sim-1");
        tab.labelled("URL").fill("http://127.0.0.1:" + SortieProcess.freePort());
        tab.button("Add robot").click();
        assertThat(tab.labelled("Link")).containsText("There is a robot named sim-1 already.");
        tab.labelled("Name").fill("..");
        tab.button("Add robot").click();
        assertThat(tab.labelled("Link")).hasText("“..” cannot be a name.");

        try (TestRobot robot = new TestRobot()) {
            tab.labelled("Name").fill("added-1");
            tab.labelled("Labels").fill("kind:tug");
            tab.button("Add robot").click();
            assertThat(tab.labelled("Link")).containsText("added-1 is added, but offline");
            assertThat(tab.labelled("Link"))
                    .containsText(
                            api.get("/robots/added-1").json().get("linkError").asString());
            tab.labelled("Connection").selectOption("grpc");
            tab.labelled("URL").fill(robot.serveGrpc());
            tab.button("Save changes").click();
            assertThat(tab.labelled("Link")).hasText("added-1 is online.");
            assertEquals(
                    "tug", api.get("/robots/added-1").json().at("/labels/kind").asString());
            api.delete("/robots/added-1");
        }

        tab.labelled("Name").fill("added-2");
        tab.labelled("Connection").selectOption("vda5050");
        tab.labelled("URL").fill("mqtt://127.0.0.1:" + SortieProcess.freePort());
        tab.labelled("Manufacturer").fill("acme");
        tab.labelled("Serial number").fill("v1");
        tab.labelled("Further options").fill("pollMs 500");
        tab.button("Add robot").click();
        assertThat(tab.labelled("Link")).hasText("Further options, line 1: write it as name=value.");
        tab.labelled("Further options").fill("pollMs=500");
        tab.button("Add robot").click();
        assertThat(tab.labelled("Link")).containsText("added-2 is added");
        for (int width : List.of(390, 1280)) {
            tab.wide(width).assertFitsItsWidth();
        }

        // The vehicle's fields are hidden now, and are not sent.
        tab.labelled("Connection").selectOption("sim");
        tab.button("Save changes").click();
        assertThat(tab.labelled("Link")).hasText("added-2 is online.");
        api.delete("/robots/added-2");
    }

    @Test
    void anAdminCorrectsARobotAndRemovesIt() {
        String wrong = "http://127.0.0.1:" + SortieProcess.freePort();
        api.json(
                        "PUT",
                        "/robots/typo",
                        Map.of(
                                "adapter",
                                "http",
                                "url",
                                wrong,
                                "afterFailure",
                                "continue",
                                "labels",
                                Map.of("kind", "tug")))
                .expect(201);
        tab.as(ADMIN).open("/robots?robot=typo");
        tab.labelled("Edit typo").click();
        assertThat(tab.labelled("URL")).hasValue(wrong);
        try (TestRobot robot = new TestRobot()) {
            tab.labelled("URL").fill(robot.serveHttp());
            tab.button("Save changes").click();
            assertThat(tab.labelled("Link")).hasText("typo is online.");
            assertEquals(
                    "tug", api.get("/robots/typo").json().at("/labels/kind").asString());
            assertEquals(
                    "continue",
                    api.get("/robots/typo").json().get("afterFailure").asString());

            tab.link("typo").click();
            tab.button("Remove typo").click();
            tab.button("Remove robot").click();
            assertThat(tab.labelled("typo")).hasCount(0);
            api.get("/robots/typo").expect(404);
        }
    }

    @Test
    void aSaveIsNotFollowedByTheLinkOfTheFormerSettings() {
        api.json("PUT", "/robots/rewired", Map.of("adapter", "sim")).expect(201);
        tab.as(ADMIN).open("/robots/rewired/edit");
        tab.button("Save changes").click();
        assertThat(tab.labelled("Link")).hasText("rewired is online.");

        // A reading from before the save is delivered after it, and the next one is kept waiting.
        List<Route> readings = new ArrayList<>();
        page.route("**/robots", readings::add);
        page.waitForCondition(() -> readings.size() == 1);
        APIResponse before = readings.get(0).fetch();
        tab.labelled("Connection").selectOption("http");
        tab.labelled("URL").fill("http://127.0.0.1:" + SortieProcess.freePort());
        tab.button("Save changes").click();
        assertThat(tab.labelled("Link")).hasText("rewired is saved. Connecting…");
        readings.get(0).fulfill(new Route.FulfillOptions().setResponse(before));
        page.waitForCondition(() -> readings.size() == 2);
        assertThat(tab.labelled("Link")).hasText("rewired is saved. Connecting…");

        readings.get(1).resume();
        page.unroute("**/robots");
        assertThat(tab.labelled("Link")).containsText("rewired is saved, but offline");
        api.delete("/robots/rewired");
    }

    @Test
    void aNewRobotsDraftSurvivesAReloadWithoutItsSecrets() {
        tab.as(ADMIN).open("/robots/add");
        tab.labelled("Name").fill("drafted");
        tab.labelled("Connection").selectOption("vda5050");
        tab.labelled("Serial number").fill("v7");
        tab.labelled("URL").fill("mqtt://ann:hush-1@127.0.0.1");
        tab.labelled("Token or password").fill("hush-2");
        page.getByText("TLS certificates").click();
        tab.labelled("Private key").fill("hush-3");
        page.reload();

        assertThat(tab.labelled("Name")).hasValue("drafted");
        assertThat(tab.labelled("Serial number")).isVisible();
        assertThat(tab.labelled("Serial number")).hasValue("v7");
        assertThat(tab.labelled("Token or password")).isEmpty();
        assertThat(tab.labelled("Token or password"))
                .hasAttribute("placeholder", "A secret is not kept. Enter it again.");
        assertFalse(page.evaluate("JSON.stringify([sessionStorage, localStorage])")
                .toString()
                .contains("hush"));
        tab.button("Sign out").click();
        assertThat(page.locator("dialog")).containsText("not saved anywhere");
    }
}
