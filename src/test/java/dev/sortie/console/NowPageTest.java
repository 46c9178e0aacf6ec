package dev.sortie.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.sortie.console.ConsoleService.User.OPERATOR;
import static dev.sortie.console.ConsoleService.User.VIEWER;
import static dev.sortie.testing.Client.tree;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.options.BoundingBox;
import dev.sortie.testing.Behaviors;
import dev.sortie.testing.Client;
import dev.sortie.testing.Relay;
import dev.sortie.testing.TestRobot;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class NowPageTest {
    private static final String ENDLESS = tree("<Work ms='600000'/>");

    private final Client api = ConsoleService.api();

    @AutoClose
    private final Tab tab = new Tab();

    private final Page page = tab.page;

    @Test
    void aDoubleClickAnswersOnlyTheQuestionThatWasSeen() {
        String id = api.submit(tree("""
                <Sequence>
                  <AskOperator question="Is the door open?" options="open;shut"/>
                  <AskOperator question="Is the gate open?" options="open;shut" answer="{gate}"/>
                </Sequence>"""), "");
        tab.wide(390).as(OPERATOR).open("/");
        // The second click comes in the very moment in which the next question is drawn.
        page.evaluate("""
                () => new MutationObserver((_, observer) => {
                  const next = [...document.querySelectorAll('.need')].find(row => row.innerText.includes('gate'));
                  if (next) {
                    observer.disconnect();
                    next.querySelector('button').click();
                  }
                }).observe(document.body, { subtree: true, childList: true })""");

        button(row("Is the door open?"), "open").click();
        button(row("Is the gate open?"), "shut").click();

        assertEquals(
                "shut", api.awaitState(id, "SUCCEEDED").at("/blackboard/gate").asString());
    }

    @Test
    void aRobotBelowManyQuestionsIsCountedAtTheTop() {
        try (ShownMissions missions = new ShownMissions()) {
            for (int i = 0; i < 6; i++) {
                missions.submit("<AskOperator question='Is tote " + i + " full?' options='full;empty'/>");
            }
            api.awaitState(missions.submit("<AlwaysFailure/>"), "FAILED");
            api.post("/robots/" + missions.robot("far-below") + "/hold").expect(200);
            tab.wide(390).as(OPERATOR).open("/");
            assertThat(row("Is tote 0 full?")).isVisible();
            Locator robots = tab.labelled("Robots").locator("h2");
            assertThat(robots).not().isInViewport();

            tab.labelled("Sections").getByText(Pattern.compile("Robots [1-9]")).click();

            assertThat(robots).isInViewport();
            api.delete("/robots/far-below");
        }
    }

    @Test
    void aControlThatMovesTakesNoClickForAMoment() {
        String id = api.submit(tree("<AskOperator question='Is it moved?' options='moved;still' answer='{it}'/>"), "");
        tab.as(OPERATOR).open("/");
        Locator moved = button(row("Is it moved?"), "moved");
        assertThat(moved).isEnabled();

        moved.evaluate("""
                async button => {
                  document.querySelector('.heading').before(document.createElement('h2'), 'A line above');
                  await null;
                  button.click();
                }""");
        button(row("Is it moved?"), "still").click();

        assertEquals(
                "still", api.awaitState(id, "SUCCEEDED").at("/blackboard/it").asString());
    }

    @Test
    void aPreemptedMissionIsCountedApartAndThenWaitsForADecision() {
        robot("now-1");
        String first = api.submit(ENDLESS, "robot=now-1&name=now-displaced");
        awaitAction(first);
        String queued = api.submit(ENDLESS, "robot=now-1");
        String urgent = api.submit(ENDLESS, "robot=now-1&priority=9&preempt=true");
        awaitAction(urgent);
        tab.as(OPERATOR).open("/robots?robot=now-1");
        assertThat(tab.link("1 queued")).isVisible();
        tab.link("1 preempted").click();
        assertThat(page.locator("tbody a")).hasText("now-displaced");

        api.post("/missions/" + queued + "/cancel").expect(200);
        api.post("/missions/" + urgent + "/cancel").expect(200);
        tab.link("Now").click();
        assertThat(tab.labelled("Missions to decide on")).containsText("now-displaced");
        button(row("now-displaced"), "Cancel").click();
        assertThat(page.locator("dialog")).containsText("may move the robot");
        tab.button("Keep it").click();
        button(row("now-displaced"), "Resume").click();
        api.awaitState(first, "RUNNING");
        api.post("/missions/" + first + "/cancel").expect(200);
    }

    @Test
    void aFailureInALiftIsClearedUpFromOnePage() {
        robot("now-2");
        api.json("PUT", "/resources/now-lift", Map.of()).expect(201);
        String failed = api.submit(
                tree("<WithResource name='now-lift'><OpenDoor door='bay-2'/></WithResource>"),
                "robot=now-2&name=now-ride");
        api.awaitState(failed, "FAILED");
        tab.as(OPERATOR).open("/");

        tab.button("Release now-lift").click();
        tab.button("Release it").click();
        api.awaitAt("/resources/now-lift", lift -> lift.get("holders").isEmpty());
        tab.button("Resume now-2").click();
        api.awaitAt("/robots/now-2", robot -> robot.get("hold").isNull());
        Locator failure = tab.labelled("Recent failures").locator("[data-key='" + failed + "']");
        assertThat(failure).containsText("the door of bay-2 is locked");
        button(failure, "Retry").click();
        button(page.locator("dialog"), "Retry").click();
        assertThat(page).hasURL(Pattern.compile("#/missions/"));
        tab.link("Now").click();
        assertThat(page.locator("h1")).hasText("What needs me now?");
        assertThat(failure).hasCount(0);
        api.awaitAt(
                "/missions?robot=now-2",
                found -> found.at("/items/0/retryOf").asString("").equals(failed));

        api.awaitAt(
                "/missions?robot=now-2&state=FAILED",
                found -> found.get("items").size() == 2);
        api.post("/resources/now-lift/release").expect(200);
        api.delete("/robots/now-2");
    }

    @Test
    void aReleaseDialogEndsWithItsStopAndWithItsView() {
        try (TestRobot slow = new TestRobot(Behaviors.brakingFor(600_000))) {
            api.json("PUT", "/robots/now-3", Map.of("adapter", "http", "url", slow.serveHttp()))
                    .expect(201);
            String id = api.submit(ENDLESS, "robot=now-3");
            awaitAction(id);
            String behind = api.submit(ENDLESS, "robot=now-3");
            api.post("/missions/" + id + "/cancel").expect(200);
            tab.as(OPERATOR).open("/missions?robot=now-3&state=QUEUED");
            assertThat(page.locator("tbody")).containsText("Its robot is blocked");
            api.post("/missions/" + behind + "/cancel").expect(200);

            tab.link("Now").click();
            tab.button("Release now-3").click();
            assertThat(page.locator("dialog")).isVisible();
            page.goBack();
            assertThat(page.locator("dialog")).hasCount(0);

            page.goForward();
            tab.button("Release now-3").click();
            api.post("/robots/now-3/release").expect(200);
            assertThat(page.locator("dialog")).hasCount(0);
            assertThat(page.locator("#toasts")).containsText("nothing was done");
            api.delete("/robots/now-3");
        }
    }

    @Test
    void aServiceThatHangsIsTold() throws IOException {
        try (Relay relay = new Relay(URI.create(api.base()).getPort())) {
            page.clock().install();
            tab.as(VIEWER).open("http://127.0.0.1:" + relay.port(), "/");
            assertThat(page.locator("h1")).hasText("What needs me now?");

            relay.freezeAfter(0);
            // Less than the event stream's silence.
            page.clock().runFor(10_000);
            assertThat(page.locator("#banners")).containsText("The service does not answer");
            assertThat(page.getByText("Nothing needs you")).hasCount(0);
            relay.thaw();
            assertThat(page.locator("#banners")).isEmpty();
        }
    }

    @Test
    void statisticsThatCouldNotBeReadComeByThemselves() {
        page.route("**/stats?*", Route::abort);
        tab.as(VIEWER).open("/statistics");
        assertThat(page.locator(".statistics")).containsText("The service did not answer.");
        assertThat(page.locator(".statistics")).not().containsText("taken effect");
        page.unroute("**/stats?*");
        assertThat(page.locator(".statistics")).containsText("had ended at");
    }

    @Test
    void everyViewFitsAPhoneAndADeskAndOnlyAnOperatorCanSteer() {
        String name = "now-a-long-name-that-has-to-be-read-in-full-beside-the-robot";
        robot(name);
        String id = api.submit(
                tree("<AskOperator question='Is the long corridor to the second ward free?' options='free;taken'/>"),
                "robot=" + name + "&name=" + name);
        api.json("POST", "/robots/" + name + "/drain", Map.of("reason", "New wheels"))
                .expect(200);
        api.awaitState(api.submit(tree("<AlwaysFailure/>"), "name=" + name), "FAILED");
        Map<String, List<String>> textAndControl = Map.of(
                "/",
                List.of("Is the long corridor", "free"),
                "/robots?find=" + name,
                List.of("New wheels", "Hold " + name),
                "/missions?name=" + name,
                List.of("Waiting for an operator", "Cancel…"),
                "/statistics?name=" + name,
                List.of("Where missions fail", "Hold fleet"));

        for (ConsoleService.User user : List.of(OPERATOR, VIEWER)) {
            try (Tab own = new Tab().as(user)) {
                textAndControl.forEach((address, expected) -> {
                    own.open(address);
                    for (int width : List.of(390, 1280)) {
                        Locator text =
                                own.wide(width).page.getByText(expected.get(0)).first();
                        assertThat(text).isVisible();
                        BoundingBox box = text.boundingBox();
                        assertEquals(List.of(true, true), List.of(box.height > 12, box.width > 100), address);
                        assertThat(own.button(expected.get(1))).hasCount(user == OPERATOR ? 1 : 0);
                        assertThat(own.link("API")).isInViewport();
                        assertThat(own.page).hasTitle(Pattern.compile("^\\(\\d+\\+?\\) "));
                        own.assertFitsItsWidth();
                    }
                });
                own.open("/robots/add");
                assertThat(own.page.locator("main")).containsText("Only an admin can add a robot.");
            }
        }
        api.post("/missions/" + id + "/cancel").expect(200);
        api.awaitState(id, "CANCELED");
        api.delete("/robots/" + name);
    }

    @Test
    void aRetryThatIsDeclinedDismissesNothing() {
        String failed = api.submit(tree("<AlwaysFailure/>"), "name=now-twice");
        api.awaitState(failed, "FAILED");
        api.json("POST", "/missions/" + failed + "/retry", Map.of()).expect(201);
        tab.as(OPERATOR).open("/");
        Locator retry = button(page.locator("[data-key='" + failed + "']"), "Retry");

        for (int time = 0; time < 2; time++) {
            retry.click();
            assertThat(page.locator("dialog")).containsText("already retried");
            tab.button("Not now").click();
        }
        assertThat(retry).isVisible();
    }

    private Locator row(String text) {
        return page.locator(".need").filter(new Locator.FilterOptions().setHasText(text));
    }

    private static Locator button(Locator row, String text) {
        return row.locator("button:text-is('" + text + "')");
    }

    private void robot(String id) {
        api.json("PUT", "/robots/" + id, Map.of("adapter", "sim")).expect(201);
    }

    private void awaitAction(String id) {
        api.awaitAt(
                "/missions/" + id,
                mission -> mission.at("/actions/0/state").asString("").equals("RUNNING"));
    }
}
