package dev.sortie.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.sortie.testing.Client.tree;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.sortie.console.ConsoleService.User;
import dev.sortie.testing.Client;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What an operator can do in the mission view. */
class SteeringTest {
    private static final String ERRAND = """
            <Sequence>
              <AskOperator question="Which bay?" options="bay-1;bay-2" answer="{bay}"/>
              <Work name="haul" ms="600000" value="{bay}"/>
            </Sequence>""";

    private final Client api = ConsoleService.api();

    @AutoClose
    private final ShownMissions missions = new ShownMissions();

    @AutoClose
    private final Tab tab = new Tab().as(User.OPERATOR);

    private final Page page = tab.page;

    @Test
    void anOperatorAnswersPausesWritesResumesAndCancels() {
        tab.open("/missions/" + missions.submit(ERRAND, Map.of("robot", missions.robot("steer-1"))));

        tab.button("bay-1").click();
        tab.node("haul, Running").click();
        assertThat(tab.labelled("Node")).containsText("{bay} = \"bay-1\"");
        assertThat(tab.labelled("Telemetry")).containsText("battery");
        tab.button("Pause").click();
        assertThat(tab.node("haul, Paused")).isVisible();
        tab.button("Edit bay").click();
        page.keyboard().type("{\"id\": 9007199254740993}\n");
        assertThat(tab.labelled("Blackboard")).containsText("{\"id\":9007199254740993}");
        tab.button("Resume").click();
        assertThat(tab.labelled("State")).hasText("Running");
        tab.button("Cancel").click();
        tab.button("Cancel mission").click();
        assertThat(tab.labelled("State")).hasText("Canceled");
        assertThat(tab.labelled("Events")).containsText("Paused by operator");
    }

    @Test
    void theSecondClickOfADoubleClickAnswersNoSecondQuestion() {
        String id = missions.submit("""
                <Sequence>
                  <AskOperator question="Is the load secured?" options="yes;no"/>
                  <AskOperator question="Enter the theatre?" options="yes;no"/>
                </Sequence>""");
        tab.open("/missions/" + id);
        List<String> answers = new ArrayList<>();
        page.onRequest(request -> {
            if (request.url().endsWith("/answer")) {
                answers.add(request.postData());
            }
        });
        assertThat(tab.button("yes")).isEnabled();

        // The second click comes in the first frame that has the next question, however slow this machine is.
        tab.button("yes").evaluate("""
                async first => {
                  first.click();
                  while (!document.body.textContent.includes('theatre?yes')) {
                    await new Promise(requestAnimationFrame);
                  }
                  document.querySelector('.answers button').click();
                }""");
        tab.button("no").click();

        assertThat(tab.labelled("State")).hasText("Succeeded");
        assertEquals(
                List.of(true, false),
                answers.stream().map(body -> body.contains("yes")).toList());
    }

    @Test
    void theCancelDialogEndsWithItsViewAndWhenItsMissionStarts() {
        String robot = missions.robot("steer-2");
        String first = missions.running(ShownMissions.ENDLESS, robot);
        String second = missions.submit(ShownMissions.ENDLESS, Map.of("robot", robot));
        tab.open("/missions/" + second);
        tab.link("another mission").click();
        assertThat(tab.labelled("State")).hasText("Running");
        tab.button("Cancel").click();
        assertThat(page.locator("dialog")).containsText("steer-2 stops");

        page.goBack();
        assertThat(tab.labelled("State")).hasText("Queued");
        assertThat(page.locator("dialog")).hasCount(0);
        assertEquals("RUNNING", api.mission(first).get("state").asString());

        tab.button("Cancel").click();
        assertThat(page.locator("dialog")).containsText("It has not started");
        api.post("/missions/" + first + "/cancel").expect(200);
        assertThat(page.locator("#toasts")).containsText("nothing was done");
        assertThat(page.locator("dialog")).hasCount(0);
        assertThat(tab.labelled("State")).hasText("Running");
    }

    @Test
    void aPreemptedMissionShowsItsPauseAndOffersResumeOnlyThen() {
        String robot = missions.robot("steer-3");
        tab.open("/missions/" + missions.running(ShownMissions.ENDLESS, robot));
        String urgent = missions.submit(ShownMissions.ENDLESS, Map.of("robot", robot, "priority", 5, "preempt", true));
        Locator notices = page.locator(".notices");

        assertThat(notices).containsText("Preempted by another mission");
        assertThat(tab.button("Resume")).hasAttribute("disabled", "");
        tab.button("Pause").click();
        assertThat(notices).containsText("It is also paused");
        tab.button("Resume").click();
        assertThat(notices).not().containsText("It is also paused");

        api.post("/missions/" + urgent + "/cancel").expect(200);
        assertThat(notices).containsText("Another mission has moved the robot");
        tab.button("Resume").click();
        assertThat(tab.node("haul, Running")).isVisible();
        assertThat(page.locator("#toasts")).isEmpty();
    }

    @Test
    void cleanUpsAreDrawnAsSuchAndCanBeCutShort() {
        String id = missions.running(
                "<Finally>" + ShownMissions.ENDLESS
                        + "<Sequence name='leave'><Work name='back out' ms='600000'/></Sequence></Finally>",
                missions.robot("steer-4"));
        tab.open("/missions/" + id);

        assertThat(page.locator(".node.cleanup .title")).hasText(new String[] {"leave", "back out"});
        assertThat(tab.node("leave, Idle")).containsText("clean-up");
        tab.button("Cancel").click();
        assertThat(page.locator("dialog")).containsText("may move the robot");
        tab.button("Cancel mission").click();
        assertThat(tab.node("back out, Running")).isVisible();
        assertThat(page.locator(".notices")).containsText("Cleaning up");
        tab.button("Force cancel").click();
        tab.button("Cancel by force").click();
        assertThat(tab.labelled("State")).hasText("Canceled");
        api.post("/robots/steer-4/resume");
    }

    @Test
    void theForceCancelDialogEndsWithTheCleanUp() {
        String robot = missions.robot("steer-9");
        String id = missions.submit("""
                <Sequence>
                  <ForceSuccess><Timeout msec="1">
                    <Finally><Sleep msec="600000"/><Work name="back out" ms="600000" _while="inside"/></Finally>
                  </Timeout></ForceSuccess>
                  <Work ms="600000"/>
                </Sequence>""", Map.of("robot", robot, "blackboard", Map.of("inside", true)));
        tab.open("/missions/" + id);
        assertThat(tab.node("back out, Running")).isVisible();
        missions.submit(ShownMissions.ENDLESS, Map.of("robot", robot, "priority", 5, "preempt", true));
        tab.button("Force cancel").click();

        api.json("PATCH", "/missions/" + id + "/blackboard", Map.of("inside", false))
                .expect(200);

        assertThat(page.locator("#toasts")).containsText("nothing was done");
        assertThat(page.locator("dialog")).hasCount(0);
        assertThat(tab.button("Cancel")).isVisible();
    }

    @Test
    void aRetryGoesOnAtTheFailedStep() {
        String id = missions.submit(
                "<Sequence><Work name='load'/><OpenDoor door='{door}'/></Sequence>",
                Map.of(
                        "robot",
                        missions.robot("steer-5"),
                        "blackboard",
                        Map.of("door", "bay-2"),
                        "name",
                        "W".repeat(200)));
        api.awaitState(id, "FAILED");
        tab.wide(390).open("/missions/" + id);

        assertTrue(page.locator("h1").boundingBox().height < 60, "A long name takes two lines");
        tab.button("Retry…").click();
        assertThat(page.locator("dialog h2")).hasText("Retry “" + "W".repeat(59) + "…”?");
        page.getByLabel("Entries to write first").fill("{\"door\": \"bay-1\"}");
        tab.button("Retry").click();

        assertThat(tab.labelled("State")).hasText("Succeeded");
        assertThat(tab.labelled("Events")).containsText("OpenDoor succeeded");
        assertThat(tab.labelled("Events")).not().containsText("load");
        tab.link("retry of a failed mission").click();
        assertThat(page.locator(".notices")).containsText("A retry was submitted");
        api.post("/robots/steer-5/resume");
    }

    @Test
    void aQueuedMissionIsMovedAndARefusalKeepsTheForm() {
        String busy = missions.robot("steer-6");
        String free = missions.robot("steer-7");
        missions.running(ShownMissions.ENDLESS, busy);
        String id = missions.submit(ShownMissions.ENDLESS, Map.of("robot", busy));
        tab.wide(390).open("/missions/" + id);

        tab.button("Move…").click();
        page.locator("dialog select").selectOption("");
        page.getByLabel("Labels that").fill("kind:barge");
        page.getByLabel("Condition").fill("robot.battery >");
        tab.button("Move").click();
        assertThat(page.locator("dialog [role=alert]")).containsText("when");
        page.getByLabel("Condition").fill("");
        page.getByLabel("Priority").fill("3");
        tab.button("Move").click();
        assertThat(page.locator(".notices")).containsText("No robot has the labels kind:barge");
        assertThat(page.locator(".mission-name")).containsText("priority 3");

        tab.button("Move…").click();
        page.locator("dialog select").selectOption(free);
        tab.button("Move").click();
        assertThat(tab.node("haul, Running")).isVisible();
        assertThat(page.locator(".mission-name")).not().containsText("pool");
        assertEquals(free, api.mission(id).get("robot").asString());
    }

    @Test
    void aTreeIsSwappedOnlyAfterItsPreviewAndASearchGoesOnInIt() {
        String id = missions.running(
                "<Sequence>" + ShownMissions.ENDLESS + "<Dock/></Sequence>", missions.robot("steer-8"));
        api.post("/missions/" + id + "/pause").expect(200);
        tab.open("/missions/" + id);
        tab.labelled("Find a node").fill("haul");

        tab.button("Swap tree…").click();
        page.getByLabel("Tree files").setInputFiles(TreePages.file("other.xml", tree("<Dock/>")));
        tab.button("Preview").click();
        assertThat(page.locator("dialog [role=alert]")).containsText("counterpart");
        page.getByLabel("Tree files")
                .setInputFiles(TreePages.file(
                        "next.xml",
                        tree("<Sequence><Work name='early'/>" + ShownMissions.ENDLESS + "<TakePhoto/></Sequence>")));
        tab.button("Preview").click();

        assertThat(tab.labelled("Changes").locator("del")).containsText("Dock");
        assertThat(tab.labelled("Changes").locator("ins")).containsText(new String[] {"(skipped)", "TakePhoto"});
        assertThat(page.locator("dialog .node.changed")).hasCount(2);
        assertThat(page.locator("dialog .node.changed").first()).hasAccessibleName("early, Skipped");
        assertThat(page.locator("dialog .node.changed").last()).hasAccessibleName("TakePhoto, Idle");
        assertThat(page.locator("dialog .node[data-mark=PAUSED]")).hasAccessibleName("haul, Paused");
        assertEquals(
                "Dock",
                api.get("/missions/" + id + "/tree").json().at("/nodes/2/type").asString());
        tab.button("Swap the tree").click();

        assertThat(tab.labelled("Events")).containsText("Tree swapped by operator");
        assertThat(page.locator("main .node .title")).hasText(new String[] {"Sequence", "early", "haul", "TakePhoto"});
        assertThat(tab.node("haul, Paused")).hasCSS("opacity", "1");
        assertThat(tab.node("TakePhoto, Idle")).hasCSS("opacity", "0.35");
    }
}
