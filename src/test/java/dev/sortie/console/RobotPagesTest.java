package dev.sortie.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.sortie.console.ConsoleService.User.ADMIN;
import static dev.sortie.console.ConsoleService.User.OPERATOR;
import static dev.sortie.testing.Client.tree;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.sortie.testing.Client;
import dev.sortie.testing.SortieProcess;
import dev.sortie.testing.TestRobot;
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
        for (String id : List.of("card-10", "card-2")) {
            api.json("PUT", "/robots/" + id, Map.of("adapter", "sim")).expect(201);
        }
        String id = api.submit(tree("<Work ms='600000'/>"), "robot=card-2");
        tab.wide(390).as(OPERATOR).open("/robots?find=card-");
        assertThat(page.locator(".robot-name")).hasText(new String[] {"card-2", "card-10"});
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

        try {
            tab.button("Hold fleet").click();
            page.keyboard().type("A spill\n");
            api.awaitState(id, "PAUSED");
            assertThat(card).containsText("Fleet hold");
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
}
