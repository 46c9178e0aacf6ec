package dev.sortie.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.LocatorAssertions;
import dev.sortie.console.ConsoleService.User;
import dev.sortie.testing.Client;
import dev.sortie.testing.Relay;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** What the mission view shows. */
class MissionPagesTest {
    private final Client api = ConsoleService.api();

    @AutoClose
    private final ShownMissions missions = new ShownMissions();

    @AutoClose
    private final Tab tab = new Tab();

    private final Page page = tab.page;

    @ParameterizedTest
    @EnumSource(names = {"VIEWER", "OPERATOR"})
    void aQuestionAndAFailureCanBeReadAtEveryWidth(User user) {
        String robot = missions.robot("widths-" + user.role());
        String failed = missions.submit("<Sequence><Dock/><OpenDoor door='bay-2'/></Sequence>", Map.of("robot", robot));
        api.awaitState(failed, "FAILED");
        String asking = missions.submit(
                "<AskOperator question='Is the load secured, and is the way to the theatre clear?' options='yes;no'/>",
                Map.of("name", "Linen for the ward on the fifth floor", "labels", Map.of("order", "A-1042")));
        int controls = user == User.OPERATOR ? 1 : 0;

        tab.as(user).open("/missions/" + asking);
        assertThat(tab.link("order:A-1042")).hasAttribute("href", "#/missions?label=order%3AA-1042");
        assertNoticeIsWhole("Is the load secured");
        for (String control : List.of("yes", "Pause", "Cancel", "Add an entry")) {
            assertThat(tab.button(control)).hasCount(controls);
        }

        tab.open("/missions/" + failed);
        assertThat(tab.selectedNode()).hasAccessibleName("OpenDoor, Failure");
        assertThat(tab.labelled("Node")).containsText("the door of bay-2 is locked");
        assertNoticeIsWhole("the door of bay-2 is locked");
        assertThat(tab.button("Retry…")).hasCount(controls);

        tab.link("Replay").click();
        assertThat(tab.button("Verify")).isVisible();
        assertNoticeIsWhole("the door of bay-2 is locked");
    }

    @Test
    void aMissionSaysWhatItWaitsFor() {
        api.json("PUT", "/resources/narrow-aisle", Map.of()).expect(201);
        String inAisle =
                "<WithResource name='narrow-aisle' on_abort='release'>" + ShownMissions.ENDLESS + "</WithResource>";
        String first = missions.robot("waits-1");
        missions.running(inAisle, first);
        tab.as(User.VIEWER);

        assertWait(
                missions.submit(inAisle, Map.of("robot", missions.robot("waits-2"))),
                "number 1 of 1 for narrow-aisle, which is with waits-1");
        assertWait(
                missions.submit("<Dock/>", Map.of("robot", first)),
                "waits-1 is on another mission. This one is number 1 of 1 in the queue");
        assertWait(
                missions.submit("<Dock/>", Map.of("pool", Map.of("labels", Map.of("kind", "crane")))),
                "a robot of its pool. No robot has the labels kind:crane");
        assertWait(
                missions.submit("<Rendezvous name='handover-7' parties='2'/>"),
                "when 2 parties have come to \"handover-7\"");
        String held = missions.robot("waits-3");
        api.json("POST", "/robots/" + held + "/hold", Map.of("reason", "wet floor"))
                .expect(200);
        assertWait(missions.submit("<Dock/>", Map.of("robot", held)), "wet floor");
        api.post("/robots/" + held + "/resume");
    }

    @Test
    void oldEventsOutliveAReloadAndAHiddenTabGetsTheirTrueTimes() {
        String id = missions.submit("""
                <Sequence>
                  <AskOperator name="first" question="Which bay?" options="bay-1"/>
                  <AskOperator name="second" question="Spin?" options="yes"/>
                  <Script code="n := 0"/>
                  <Repeat num_cycles="5200"><Script code="n += 1"/></Repeat>
                  <AskOperator name="third" question="Done?"/>
                </Sequence>""", Map.of("tickPeriodMs", 1));
        tab.as(User.VIEWER).open("/missions/" + id);
        assertThat(tab.labelled("Events")).containsText("first (AskOperator) started");

        setHidden(true);
        answer(id, "first", "bay-1");
        answer(id, "second", "yes");
        JsonNode mission = api.awaitAt(
                "/missions/" + id,
                now -> now.at("/questions/0/node").asString("").equals("third"));
        assertTrue(mission.get("ticks").asLong() > 5000);
        Instant returned = Instant.now();
        setHidden(false);

        assertThat(tab.labelled("Events")).containsText("third (AskOperator) started");
        List<Instant> times = page.locator(".events time").all().stream()
                .map(time -> Instant.parse(time.getAttribute("datetime")))
                .toList();
        assertEquals(times.stream().sorted(Comparator.reverseOrder()).toList(), times);
        assertFalse(times.get(0).isAfter(returned));
        List<String> rows = page.locator(".events li").allTextContents();
        page.reload();
        assertThat(page.locator(".events li")).hasText(rows.toArray(String[]::new));
        assertThat(tab.labelled("Events")).containsText("first (AskOperator) succeededanswer=\"bay-1\"");
    }

    @Test
    void eventsThatAreLeftOutAreNoted() {
        String id =
                missions.submit("<Repeat num_cycles='60'><Beep/></Repeat>", Map.of("robot", missions.robot("beeper")));
        api.awaitState(id, "SUCCEEDED");
        tab.as(User.VIEWER).open("/missions/" + id);

        assertThat(page.locator(".events li")).hasCount(100);
        assertThat(tab.labelled("Events")).containsText("Earlier events are in the replay");
    }

    @Test
    void aMissionThatEndsWhileItIsLoadedHasNoRunningNodes() {
        String id = missions.submit("<AskOperator name='last' question='Go?'/>");
        page.route(
                "**/missions/" + id,
                route -> {
                    answer(id, "last", "yes");
                    api.awaitState(id, "SUCCEEDED");
                    route.resume();
                },
                new Page.RouteOptions().setTimes(1));
        tab.as(User.VIEWER).open("/missions/" + id);

        assertThat(tab.labelled("State")).hasText("Succeeded");
        assertThat(tab.node("last, Success")).isVisible();
    }

    @Test
    void markupStaysText() {
        String markup = "<img src=x onerror=alert(1)><b>bold</b>";
        String id = missions.submit(
                "<AskOperator name='%1$s' question='%1$s' options='%1$s'/>".formatted(markup.replace("<", "&lt;")),
                Map.of("name", markup, "blackboard", Map.of("note", markup)));
        tab.as(User.OPERATOR).open("/missions/" + id);

        tab.node(markup + ", Running").click();
        for (String place : List.of(
                "h1",
                ".notices strong",
                ".notices button",
                "[aria-label=Node]",
                "[aria-label=Blackboard]",
                ".events")) {
            assertThat(page.locator(place)).containsText(markup);
        }
        assertThat(page.locator("main img, main b")).hasCount(0);
    }

    @Test
    void theTreeWorksByKeyboard() {
        String id = missions.submit(
                "<Sequence><Inverter><AlwaysFailure name='deep'/></Inverter><Sleep msec='1'/></Sequence>");
        api.awaitState(id, "SUCCEEDED");
        tab.as(User.VIEWER).open("/missions/" + id);

        tab.labelled("Behavior tree").press("Home");
        page.keyboard().press("ArrowDown");
        page.keyboard().press("Enter");
        assertThat(tab.node("deep, Failure")).hasCount(0);
        page.keyboard().press("ArrowRight");
        assertThat(tab.selectedNode()).hasAccessibleName("Sleep, Success");
        tab.labelled("Find a node").fill("DEEP");
        assertThat(tab.selectedNode()).hasAccessibleName("deep, Failure");
    }

    @Test
    void everyEntryCanBeFoundAndNoWriteUnsetsOneByAccident() {
        String id = missions.submit(
                "",
                Map.of(
                        "tree",
                        """
                <root BTCPP_format="4" main_tree_to_execute="Main">
                  <BehaviorTree ID="Main"><SubTree ID="Leg" name="first leg"/></BehaviorTree>
                  <BehaviorTree ID="Leg"><Sequence><Script code="lap := 7"/><AskOperator question="Go?"/></Sequence></BehaviorTree>
                </root>""",
                        "blackboard",
                        IntStream.range(100, 350).boxed().collect(Collectors.toMap(n -> "part" + n, n -> n))));
        tab.as(User.OPERATOR).open("/missions/" + id);
        Locator blackboard = tab.labelled("Blackboard");

        tab.button("Show more (151 left)").click();
        tab.button("Show more (51 left)").click();
        assertThat(blackboard).containsText("⊞ first leglap7");
        tab.labelled("Find an entry").fill("349");
        assertThat(blackboard.locator(".entry")).hasCount(1);
        tab.button("Edit part349").click();
        page.keyboard().type("[4E500]");
        assertThat(blackboard).containsText("a number in it is too large");
        page.getByLabel("Value").fill("4E500");
        assertThat(blackboard).containsText("Writes the text \"4E500\"");
        page.keyboard().press("Enter");
        assertThat(blackboard.locator(".entry")).hasText("part349\"4E500\"");
    }

    @Test
    void aLostServiceIsToldAndCaughtUpWith() throws IOException {
        String id =
                missions.submit("<Sequence><AskOperator name='ask' question='Go?'/><Sleep msec='600000'/></Sequence>");
        try (Relay relay = new Relay(URI.create(api.base()).getPort())) {
            tab.as(User.OPERATOR).open("http://127.0.0.1:" + relay.port(), "/missions/" + id);
            assertThat(tab.labelled("Events")).containsText("ask (AskOperator) started");

            relay.setCut(true);
            assertThat(page.locator("#connection")).containsText("cannot be reached");
            answer(id, "ask", "yes");
            relay.setCut(false);

            assertThat(tab.node("Sleep, Running")).isVisible();
            assertThat(tab.labelled("Answer")).hasCount(0);
            assertThat(page.locator("#connection")).isEmpty();
        }
    }

    private void assertNoticeIsWhole(String text) {
        Locator notice = page.locator(".notices").getByText(text);
        for (int[] size : new int[][] {{390, 700}, {683, 650}, {1280, 860}}) {
            page.setViewportSize(size[0], size[1]);
            assertThat(notice).isInViewport(new LocatorAssertions.IsInViewportOptions().setRatio(0.99));
            tab.assertFitsItsWidth();
        }
    }

    private void assertWait(String id, String text) {
        tab.open("/missions/" + id);
        assertThat(page.locator(".notices")).containsText(text);
    }

    private void answer(String id, String node, String answer) {
        JsonNode mission = api.awaitAt(
                "/missions/" + id,
                now -> now.at("/questions/0/node").asString("").equals(node));
        api.json(
                        "POST",
                        "/missions/" + id + "/answer",
                        Map.of(
                                "answer",
                                answer,
                                "question",
                                mission.at("/questions/0/id").asString()))
                .expect(200);
    }

    /** A headless browser never hides a tab by itself. */
    private void setHidden(boolean hidden) {
        page.evaluate("""
                hidden => {
                  Object.defineProperty(document, 'hidden', { value: hidden, configurable: true });
                  document.dispatchEvent(new Event('visibilitychange'));
                }""", hidden);
    }
}
