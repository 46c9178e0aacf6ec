package dev.sortie.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.sortie.testing.Client.tree;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sortie.testing.Behaviors;
import dev.sortie.testing.Client;
import dev.sortie.testing.Postgres;
import dev.sortie.testing.Relay;
import dev.sortie.testing.Service;
import dev.sortie.testing.TestRobot;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The mission view while the store or a robot holds a mission back. */
class HeldBackMissionTest {
    @AutoClose
    private final Tab tab = new Tab();

    @Test
    void nothingIsShownAsStartedWhileTheStoreIsDownAndABlockedRobotIsNamed() throws IOException {
        String database = Postgres.shared().newDatabase();
        int port = URI.create(database.substring("jdbc:".length())).getPort();
        try (Relay relay = new Relay(port);
                TestRobot robot = new TestRobot();
                Service service = new Service(
                        "--spring.datasource.url=" + database.replace(":" + port, ":" + relay.port()),
                        "--sortie.cancel-timeout=1s",
                        "--sortie.simulated-robots=0",
                        "--sortie.robots.tug.adapter=http",
                        "--sortie.robots.tug.url=" + robot.serveHttp())) {
            Client api = service.client();
            robot.live.sense("DoorOpen", false);
            api.awaitAt("/robots/tug", tug -> tug.get("telemetry").has("DoorOpen"));
            String id = api.submit(tree("""
                    <ReactiveFallback>
                      <Work name="haul" ms="600000" _skipIf="!robot.DoorOpen"/>
                      <Sleep msec="600000"/>
                    </ReactiveFallback>"""), "robot=tug");
            tab.open(api.base(), "/missions/" + id);
            assertThat(tab.labelled("Events")).containsText("Mission running");

            relay.setCut(true);
            robot.live.sense("DoorOpen", true);

            assertThat(tab.page.locator(".notices")).containsText("Waiting for the store");
            assertThat(tab.labelled("State")).hasText("Held up");
            assertThat(tab.node("haul, Queued")).isVisible();
            assertThat(tab.labelled("Events")).not().containsText("started");
            assertEquals(List.of(), robot.log.starts());

            relay.setCut(false);
            assertThat(tab.labelled("State")).hasText("Running");
            assertThat(tab.labelled("Events")).containsText("haul (Work) started");

            api.awaitAt(
                    "/missions/" + id,
                    mission -> mission.at("/actions/0/state").asString("").equals("RUNNING"));
            robot.live.behave(Behaviors.brakingFor(600_000));
            api.post("/missions/" + id + "/cancel").expect(200);
            api.awaitState(id, "FAILED");
            tab.open(api.base(), "/missions/" + api.submit(tree("<Dock/>"), "robot=tug"));
            assertThat(tab.page.locator(".notices")).containsText("tug has not confirmed a stop");
        }
    }
}
