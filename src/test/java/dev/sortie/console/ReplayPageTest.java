package dev.sortie.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.sortie.console.ConsoleService.User;
import dev.sortie.store.MissionStore;
import dev.sortie.testing.Client;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ReplayPageTest {
    private final Client api = ConsoleService.api();

    @AutoClose
    private final ShownMissions missions = new ShownMissions();

    @AutoClose
    private final Tab tab = new Tab().as(User.VIEWER);

    private final Page page = tab.page;
    private final Locator notices = page.locator(".notices");

    @Test
    void aViewerStepsThroughAMissionThatTimedOut() {
        String id = missions.submit("""
                <Sequence>
                  <Script code="bay := 'none'"/>
                  <Work name="load" ms="30"/>
                  <ReactiveSequence><Script name="count" code="n := 1"/><Work name="haul" ms="600000"/></ReactiveSequence>
                  <Script code="bay := 'bay-1'"/>
                </Sequence>""", Map.of("robot", missions.robot("replay-1"), "timeoutMs", 1000));
        String reason = api.awaitState(id, "FAILED").at("/error/message").asString();
        api.post("/robots/replay-1/resume");
        tab.open("/missions/" + id + "/replay");

        assertThat(notices).containsText(reason);
        assertThat(tab.node("load, Idle")).isVisible();
        assertThat(page.locator(".timeline .bar")).hasCount(2);
        tab.labelled("Step").press("End");
        assertThat(tab.node("haul, Halted")).isVisible();
        tab.node("count, Success").click();
        JsonNode counted = api.get("/missions/" + id + "/tree").json().at("/nodes/4");
        assertThat(page.locator(".counters dd"))
                .hasText(Stream.of("ticks", "successes", "failures", "halts")
                        .map(name -> counted.get(name).asString())
                        .toArray(String[]::new));

        page.locator(".timeline .bar").first().click();
        assertThat(tab.labelled("Blackboard")).containsText("\"none\"");
        assertThat(page).hasURL(Pattern.compile("replay\\?.*node=3"));
        page.reload();
        assertThat(tab.selectedNode()).hasAccessibleName("load, Running");
        assertTrue(page.waitForDownload(() -> tab.button("Save .btlog").click())
                .suggestedFilename()
                .endsWith(".btlog"));
    }

    @Test
    void aComparisonUsesTheMissionsMainTreeAndABadFileTakesTheVerdictBack() {
        String file = """
                <root BTCPP_format="4" main_tree_to_execute="Main">
                  <BehaviorTree ID="Main"><Work ms="1"/></BehaviorTree>
                  <BehaviorTree ID="Other"><Work ms="2"/></BehaviorTree>
                </root>""";
        String id = missions.submit("", Map.of("tree", file, "mainTree", "Other", "robot", missions.robot("replay-2")));
        api.awaitState(id, "SUCCEEDED");
        tab.open("/missions/" + id + "/replay");

        compare(file);
        assertThat(notices).containsText("The edited tree matches the mission");
        compare("<root");
        assertThat(notices).containsText("Nothing was compared");
        assertThat(notices).not().containsText("matches");
        compare(file.replace("\"2\"", "\"5\""));
        assertThat(notices).containsText("differs. The replay starts Work");
    }

    @Test
    void aReplaySaysThatItsOldestPartIsGone() {
        String id = missions.submit("<AskOperator question='Go on?' options='yes'/>");
        api.awaitAt("/missions/" + id, mission -> !mission.get("questions").isEmpty());
        // Writes of this size end the first segment.
        for (String letter : List.of("a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l")) {
            api.json("PATCH", "/missions/" + id + "/blackboard", Map.of("scan", letter.repeat(100_000)))
                    .expect(200);
        }
        api.json("POST", "/missions/" + id + "/answer", Map.of("answer", "yes")).expect(200);
        api.awaitState(id, "SUCCEEDED");
        assertTrue(ConsoleService.service()
                .context()
                .getBean(MissionStore.class)
                .records()
                .removeOldest(id));
        tab.open("/missions/" + id + "/replay");

        assertThat(notices.locator(".notice")).containsText("The oldest part of this record is gone");
        tab.labelled("Step").press("End");
        assertThat(tab.node("AskOperator, Success")).isVisible();
        tab.button("Verify").click();
        assertThat(notices).containsText("The replay matches the mission");
    }

    @Test
    void aLaterPartLeadsToATimeAndBackToTheFirst() {
        String id = missions.submit(
                "<Sequence><Sleep name='early' msec='20'/><Sleep msec='20'/><Sleep msec='20'/></Sequence>");
        api.awaitState(id, "SUCCEEDED");
        tab.wide(390).open("/missions/" + id + "/replay?fromTick=3");

        assertThat(notices).containsText("This part goes from");
        tab.assertFitsItsWidth();
        tab.link("First part").click();
        assertThat(tab.node("early, Idle")).isVisible();
        assertThat(notices.locator(".notice")).hasCount(0);

        page.goBack();
        tab.labelled("Time").fill("2020-01-01T12:00");
        tab.button("Go").click();
        assertThat(page).hasURL(Pattern.compile("replay\\?from=20"));
        assertThat(notices).containsText("This part goes from");
        assertThat(tab.link("First part")).hasCount(0);
    }

    @Test
    void aFileIsComparedWhileAnEarlierOneStillWaitsForItsVerdict() {
        String id = missions.submit("<AlwaysSuccess/>");
        api.awaitState(id, "SUCCEEDED");
        tab.open("/missions/" + id + "/replay");

        tab.withoutAnAnswer("**/missions/*/replay*", () -> compare(Client.tree("<AlwaysSuccess/>")));
        compare("<root");

        assertThat(notices).containsText("Nothing was compared");
    }

    private void compare(String text) {
        page.locator("input[type=file]").setInputFiles(TreePages.file("edited.xml", text));
    }
}
