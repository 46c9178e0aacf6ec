package dev.sortie.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.sortie.console.TreePages.treeNamed;
import static dev.sortie.testing.Client.tree;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.microsoft.playwright.Page;
import dev.sortie.console.ConsoleService.User;
import dev.sortie.testing.Client;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class LibraryPagesTest {
    private static final String ERRAND = """
            <root BTCPP_format="4">
              <BehaviorTree ID="FormErrand"><Sleep msec="1"/></BehaviorTree>
              <TreeNodesModel>
                <SubTree ID="FormErrand">
                  <input_port name="to">The ward</input_port>
                  <input_port name="from" default="pharmacy"/>
                  <input_port name="code" type="std::string" default="none"/>
                  <input_port name="order" type="int" default="1"/>
                  <input_port name="speed" type="double" default="1"/>
                  <input_port name="urgent" type="bool" default="false"/>
                  <input_port name="floors" type="std::vector&lt;int&gt;" default="0"/>
                </SubTree>
              </TreeNodesModel>
            </root>""";

    private final Client api = ConsoleService.api();

    @AutoClose
    private final Tab tab = new Tab();

    private final Page page = tab.page;
    private final TreePages trees = new TreePages(tab);

    @Test
    void aFormOfInputsStartsOneMissionOnAPool() {
        String robot = TreePages.robot("library-1");
        store("form errand", ERRAND);
        tab.as(User.OPERATOR).open("/library/form%20errand");
        assertThat(page.locator(".input-field").first()).containsText("The ward");
        assertThat(page.locator("main")).not().containsText("<");
        tab.button("Start mission").click();
        assertThat(page.locator(".refusal")).hasText("Fill in to.");
        tab.labelled("speed").fill("1,5");
        assertThat(page.locator(".refusal")).containsText("speed: “1,5” is not a number");

        Map.of(
                        "to",
                        "4E5",
                        "code",
                        "007",
                        "order",
                        "9007199254740993",
                        "speed",
                        "1.5",
                        "floors",
                        "2; 3",
                        "Name",
                        "form errand",
                        "Labels",
                        "order=A-1042, ward=3",
                        "Priority",
                        "7")
                .forEach((label, text) -> tab.labelled(label).fill(text));
        tab.labelled("urgent").selectOption("Yes");
        tab.labelled("Robot").selectOption("Any robot of a pool");
        tab.labelled("Pool labels").fill("team:" + robot);
        assertThat(tab.labelled("Pool")).containsText("1 robot has these labels");
        store("form errand", ERRAND.replace("msec=\"1\"", "msec=\"2\""));
        tab.button("Start mission").dblclick();

        JsonNode mission = api.awaitState(trees.startedMission().get("id").asString(), "SUCCEEDED");
        assertEquals(new JsonMapper().readTree("""
                {"to": "4E5", "from": "pharmacy", "code": "007", "order": 9007199254740993, "speed": 1.5,
                 "urgent": true, "floors": [2, 3]}"""), mission.get("blackboard"));
        assertEquals(robot, mission.get("robot").asString());
        assertEquals(7, mission.get("priority").asInt());
        assertEquals("A-1042", mission.at("/labels/order").asString());
        assertEquals(1, mission.at("/libraryTree/version").asInt());
        assertEquals(1, missionsOf("form%20errand"));
    }

    @Test
    void aStartWhoseAnswerWasLostMakesNoSecondMission() {
        String robot = TreePages.robot("library-2");
        store("lost-answer", treeNamed("LostAnswer", "<Work ms='1'/>"));
        tab.as(User.OPERATOR).open("/library/lost-answer");
        tab.button("Start mission").click();
        assertThat(page.locator(".robot-request")).hasText("Choose a robot or a pool.");
        assertThat(page.locator(".start-findings")).not().containsText("names no robot");
        tab.labelled("Robot").selectOption(robot);
        assertThat(page.locator(".robot-request")).isEmpty();
        startAndLoseTheAnswer();
        page.reload();
        assertThat(page.locator(".start-notices")).containsText("its mission may exist");
        tab.button("Start mission").click();
        assertEquals(robot, trees.startedMission().get("robot").asString());
        assertEquals(1, missionsOf("lost-answer"));

        page.goBack();
        tab.labelled("Robot").selectOption(robot);
        startAndLoseTheAnswer();
        tab.labelled("Priority").fill("3");
        tab.button("Start mission").click();
        tab.link("did make a mission").click();
        assertEquals(0, trees.startedMission().get("priority").asInt());
        assertEquals(2, missionsOf("lost-answer"));
    }

    @Test
    void aRefusalOfTheTreeEndsTheDoubtAboutALostStart() {
        store("lost-refusal", treeNamed("LostRefusal", "<Work ms='1'/>"));
        tab.as(User.OPERATOR).open("/library/lost-refusal");
        startAndLoseTheAnswer();
        page.reload();
        assertThat(page.locator(".start-notices")).containsText("its mission may exist");
        tab.button("Start mission").click();
        assertThat(page.locator(".robot-request")).hasText("Choose a robot or a pool.");
        assertThat(page.locator(".start-notices")).isEmpty();

        page.reload();
        assertThat(page.locator(".start-notices")).isEmpty();
        tab.labelled("Robot").selectOption(TreePages.robot("library-lost"));
        startAndLoseTheAnswer();
        page.reload();
        assertThat(page.locator(".start-notices")).containsText("its mission may exist");
        tab.button("Start mission").click();
        trees.startedMission();
        assertEquals(1, missionsOf("lost-refusal"));
    }

    @ParameterizedTest
    @EnumSource(names = {"OPERATOR", "VIEWER"})
    void aTreeIsFoundTriedAndCompared(User user) {
        String name = "compared-by-" + user.role();
        String first = treeNamed("Compared", "\n<Sleep name='&lt;b&gt;' msec='1'/>\n");
        store(name, first);
        store(name, first.replace("\n", "\r\n"));
        store(name, first.replace("'1'", "'2'"));
        tab.as(user).open("/library");
        tab.labelled("Find a tree").fill(name);
        assertThat(tab.labelled("Trees").locator("li")).hasCount(1);
        trees.assertFits(tab.link(name), tab.link("Version 3"));

        tab.link(name).click();
        tab.button("Dry run").click();
        assertThat(tab.button("Start mission")).hasCount(user == User.OPERATOR ? 1 : 0);
        trees.assertFits(tab.labelled("Robot"), tab.button("Step through"), tab.node("<b>, Idle"));
        tab.button("Step through").click();
        tab.labelled("Step").press("End");
        assertThat(tab.node("<b>, Success")).isVisible();
        tab.link("Back").click();

        tab.link("Versions").click();
        assertThat(page.locator("del")).hasText("<Sleep name='&lt;b&gt;' msec='1'/>");
        assertThat(page.locator("ins")).hasText("<Sleep name='&lt;b&gt;' msec='2'/>");
        trees.assertFits(tab.labelled("From"), page.locator("ins"));
        tab.labelled("From").selectOption("1");
        tab.labelled("To").selectOption("2");
        assertThat(tab.labelled("Differences")).containsText("Only its line endings differ");
        tab.link("Use version 1").click();
        assertThat(page.locator("main .notice")).containsText("This is an older version");
    }

    @Test
    void theComparisonOfHugeFilesIsBounded() {
        for (String word : List.of("old", "new")) {
            String lines =
                    IntStream.range(0, 20_000).mapToObj(n -> word + n + "\n").collect(Collectors.joining());
            store("huge", treeNamed("Huge", "<!--" + lines + "--><AlwaysSuccess/>"));
        }
        tab.as(User.VIEWER).open("/library/huge/versions");
        assertThat(page.locator(".file-diff")).containsText("changed too much to compare");
        tab.labelled("From").selectOption("Nothing");
        assertThat(page.locator(".file-diff .empty")).containsText("17,001 more lines");
    }

    private void startAndLoseTheAnswer() {
        page.route(
                "**/missions",
                route -> {
                    route.fetch();
                    route.abort();
                },
                new Page.RouteOptions().setTimes(1));
        tab.button("Start mission").click();
        assertThat(page.locator(".start-notices")).containsText("its mission may exist");
    }

    private void store(String name, String xml) {
        assertEquals(
                2, api.xml("PUT", "/trees/" + name.replace(" ", "%20"), xml).status() / 100);
    }

    private int missionsOf(String tree) {
        return api.get("/missions?tree=" + tree).expect(200).get("items").size();
    }
}
