package dev.sortie.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.sortie.testing.Client.tree;

import com.microsoft.playwright.Page;
import dev.sortie.console.ConsoleService.User;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Dry runs and explorations from the editor. */
class TrialsTest {
    @AutoClose
    private final Tab tab = new Tab();

    private final Page page = tab.page;
    private final TreePages trees = new TreePages(tab);

    @Test
    void aDryRunBeginsWithTheRobotsTelemetryAndTellsWhatItMadeUp() {
        String robot = TreePages.robot("trial-1");
        tab.as(User.VIEWER).open("/submit");
        trees.text()
                .fill(
                        tree(
                                "<Sequence><Script code='charged := robot.battery > 0'/><IsLoaded/><DriveTo goal='gate'/></Sequence>"));
        tab.labelled("Robot").selectOption(robot);
        tab.button("Dry run").click();
        assertThat(trees.trial().locator(".chip")).hasText("Failure");

        tab.button("More options").click();
        for (String scenario : List.of(
                "{'telemetry': [{'key': 'IsLoaded', 'value': true}], 'trace': false}",
                "{'conditions': {'IsLoaded': [{'value': true}]}, 'actions': {'Elsewhere': [{}], 'DriveTo': [{}]}}")) {
            tab.labelled("Dry run scenario").fill(scenario.replace('\'', '"'));
            tab.button("Dry run").click();
            assertThat(trees.trial().locator(".chip")).hasText("Success");
            assertThat(trees.trial()).containsText("charged=true");
            assertThat(trees.trial())
                    .containsText(
                            scenario.contains("trace")
                                    ? "no outputs: DriveTo"
                                    : "'Elsewhere', which the tree does not have");
        }
    }

    @Test
    void aDryRunThatLacksAnInputSaysThatAMissionWouldBeRefused() {
        tab.as(User.VIEWER).open("/submit");
        String inputs = "<TreeNodesModel><SubTree ID='Main'><input_port name='door'/></SubTree></TreeNodesModel>";
        trees.text().fill(tree("<AlwaysSuccess/>").replace("</root>", inputs + "</root>"));
        tab.button("Dry run").click();
        assertThat(trees.trial().locator(".chip")).hasText("A mission would be refused");

        tab.labelled("Blackboard").fill("{\"door\": 1}");
        tab.button("Dry run").click();
        assertThat(trees.trial().locator(".chip")).hasText("Success");
    }

    @Test
    void aResultComesBackAfterAReloadUntilTheTreeIsEdited() {
        tab.as(User.VIEWER).open("/submit");
        trees.text().fill(tree("<Sequence><Pick/><Drop/></Sequence>"));
        for (String[] trial : new String[][] {{"Explore", "Holds"}, {"Dry run", "2 actions"}}) {
            tab.button(trial[0]).click();
            assertThat(trees.trial()).containsText(trial[1]);
            page.reload();
            assertThat(trees.trial()).containsText(trial[1]);
        }

        trees.text().fill(tree("<AlwaysSuccess/>"));
        page.reload();
        assertThat(tab.node("AlwaysSuccess, Idle")).isVisible();
        assertThat(trees.trial()).isEmpty();
    }

    @Test
    void aStartFormShowsTheDryRunOfItsOwnVersion() {
        ConsoleService.api().xml("PUT", "/trees/tried", tree("<Pick/>")).expect(201);
        tab.as(User.VIEWER).open("/library/tried");
        tab.button("Dry run").click();
        assertThat(trees.trial()).containsText("1 action");
        page.reload();
        assertThat(trees.trial()).containsText("1 action");

        ConsoleService.api()
                .xml("PUT", "/trees/tried", tree("<Sequence><Pick/><Drop/></Sequence>"))
                .expect(200);
        tab.link("Version 2 is the latest.").click();
        assertThat(trees.trial()).containsText("2 actions");
    }

    @Test
    void everyExampleIsOfferedAndPassesItsDryRun() throws IOException {
        List<String> examples;
        try (Stream<Path> files = Files.list(Path.of("trees"))) {
            examples = files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(".xml") && !name.equals("palette.xml"))
                    .toList();
        }
        tab.as(User.VIEWER).open("/submit");
        assertThat(tab.labelled("Examples").locator("button")).hasCount(examples.size());
        for (String example : examples) {
            trees.open(example.replace(".xml", ""));
            assertThat(trees.fileTabs()).hasText(example);
            tab.button("Dry run").click();
            assertThat(trees.trial().locator(".chip")).hasText("Success");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"OPERATOR", "VIEWER"})
    void aDryRunAndACounterexampleAreSteppedThrough(User user) {
        tab.as(user).open("/submit");
        trees.text().fill(tree("<Sequence><Pick item='{item}'/><Drop/></Sequence>"));
        tab.labelled("Blackboard").fill("{\"item\": \"crate\"}");
        tab.button("More options").click();
        tab.labelled("Exploration rules").fill("""
                {"cancel": true, "rules": [{"name": "never left loaded", "atEnd": "!succeeded.Pick || started.Drop"}]}""");
        assertThat(tab.button("Start mission")).hasCount(user == User.OPERATOR ? 1 : 0);
        assertThat(tab.button("Save to library…")).hasCount(0);
        tab.button("Dry run").click();
        trees.assertFits(tab.button("Step through"), tab.button("Explore"), tab.node("Sequence, Idle"));

        tab.button("Step through").click();
        tab.labelled("Step").press("End");
        tab.node("Pick, Success").click();
        assertThat(tab.labelled("Node")).containsText("{item} = \"crate\"");
        tab.link("Back").click();
        assertThat(trees.trial()).containsText("2 actions");

        tab.button("Explore").click();
        assertThat(trees.trial().locator(".chip")).hasText("Broken");
        tab.button("Step through").click();
        assertThat(page.locator("h1")).hasText("Counterexample");
        page.reload();
        assertThat(page.locator("main .notice")).containsText("'never left loaded' is broken in the last tick");
        assertThat(tab.labelled("Events")).containsText("Cancel");
        assertThat(tab.node("Drop, Idle")).isVisible();
        trees.assertFits(tab.labelled("Step"), tab.link("Back"));
    }
}
