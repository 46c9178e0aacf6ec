package dev.sortie.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.sortie.testing.Client.tree;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.FilePayload;
import dev.sortie.store.MissionStore;
import dev.sortie.testing.Client;
import dev.sortie.testing.Relay;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class MissionPagesTest {
    private static final String ERRAND = tree("""
            <Sequence>
              <Script code="bay := 'none'"/>
              <AskOperator question="Which bay?" options="bay-1;bay-2" answer="{bay}"/>
              <Work name="haul" ms="600000" value="{bay}"/>
            </Sequence>""");

    private final Client api = Service.shared().client();

    @AutoClose
    private final Tab tab = new Tab();

    private final Page page = tab.page;

    @Test
    void anOperatorSubmitsSteersAndReplaysAMission() {
        robot("console-1");
        tab.open(api.base(), "/submit");
        tab.labelled("Tree file").fill(ERRAND);
        page.getByLabel("Robot").selectOption("console-1");
        tab.button("Start mission").click();

        assertThat(tab.node("AskOperator, Running")).isVisible();
        tab.button("bay-1").click();
        tab.node("haul, Running").click();
        assertThat(tab.labelled("Node")).containsText("{bay} = \"bay-1\"");
        assertThat(tab.labelled("Telemetry")).containsText("battery");
        assertThat(page.locator(".node .progress")).hasCount(1);

        tab.button("Pause").click();
        assertThat(tab.labelled("State")).hasText("Paused");
        tab.button("Edit bay").click();
        page.keyboard().type("{\"id\": 9007199254740993}\n");
        assertThat(tab.labelled("Blackboard")).containsText("{\"id\":9007199254740993}");
        tab.button("Resume").click();
        assertThat(tab.labelled("State")).hasText("Running");
        tab.button("Cancel").click();
        tab.button("Cancel mission").click();
        assertThat(tab.labelled("State")).hasText("Canceled");
        assertThat(tab.labelled("Events")).containsText("Paused by anonymous");

        tab.link("Replay").click();
        assertThat(tab.node("AskOperator, Idle")).isVisible();
        assertThat(page.locator(".timeline .bar")).hasCount(3);
        tab.labelled("Step").press("End");
        assertThat(tab.node("haul, Halted")).isVisible();
        page.locator(".timeline .bar").first().click();
        assertThat(tab.node("AskOperator, Running")).isVisible();
        assertThat(tab.labelled("Blackboard")).containsText("\"none\"");
        assertThat(page).hasURL(Pattern.compile("replay\\?.*node=3"));
        page.reload();
        assertThat(tab.selectedNode()).hasAccessibleName("AskOperator, Running");

        tab.button("Verify").click();
        assertThat(page.locator(".notices")).containsText("The replay matches the mission");
        page.locator("input[type=file]").setInputFiles(file("edited.xml", ERRAND.replace("600000", "5")));
        assertThat(page.locator(".notices")).containsText("differs. The replay starts Work");
        assertTrue(page.waitForDownload(() -> tab.button("Save .btlog").click())
                .suggestedFilename()
                .endsWith(".btlog"));
    }

    @Test
    void aReplaySaysThatItsRecordHasLostItsStart() {
        String id = api.submit(tree("<AskOperator question='Go on?' options='yes'/>"), "");
        api.awaitAt("/missions/" + id, mission -> !mission.get("questions").isEmpty());
        // Writes of this size end the first segment.
        for (String letter : List.of("a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l")) {
            api.json("PATCH", "/missions/" + id + "/blackboard", Map.of("scan", letter.repeat(100_000)))
                    .expect(200);
        }
        api.json("POST", "/missions/" + id + "/answer", Map.of("answer", "yes")).expect(200);
        api.awaitState(id, "SUCCEEDED");
        assertTrue(
                Service.shared().context().getBean(MissionStore.class).records().removeOldest(id));
        tab.open(api.base(), "/missions/" + id + "/replay");

        assertThat(page.locator(".notices")).containsText("was removed to keep the records within their caps");
        tab.labelled("Step").press("End");
        assertThat(tab.node("AskOperator, Success")).isVisible();
        tab.button("Verify").click();
        assertThat(page.locator(".notices")).containsText("The replay matches the mission");
    }

    @Test
    void aFailedMissionOpensOnItsNodeWithTheReason() {
        String id =
                api.submit(tree("<Sequence><Dock/><OpenDoor door='bay-2'/></Sequence>"), "robot=" + robot("console-2"));
        api.awaitState(id, "FAILED");
        tab.open(api.base(), "/missions/" + id);

        assertThat(tab.selectedNode()).hasAccessibleName("OpenDoor, Failure");
        assertThat(tab.labelled("Node")).containsText("the door of bay-2 is locked");
    }

    @Test
    void markupStaysText() {
        String markup = "<img src=x onerror=alert(1)><b>bold</b>";
        String xml = tree(
                "<AskOperator name='%1$s' question='%1$s' options='%1$s'/>".formatted(markup.replace("<", "&lt;")));
        api.json(
                        "POST",
                        "/missions",
                        Map.of(
                                "tree",
                                xml,
                                "name",
                                markup,
                                "robot",
                                robot("console-3"),
                                "blackboard",
                                Map.of("note", markup)))
                .expect(201);
        tab.open(api.base(), "/?robot=console-3");

        assertThat(tab.labelled("Missions")).containsText(markup);
        assertThat(page.locator("main img, main b")).hasCount(0);
        tab.labelled("Missions").getByText(markup).click();
        tab.node(markup + ", Running").click();
        for (String place :
                List.of("h1", ".notices strong", ".notices button", "[aria-label=Node]", "[aria-label=Blackboard]")) {
            assertThat(page.locator(place)).containsText(markup);
        }
        assertThat(page.locator("main img, main b")).hasCount(0);
    }

    @Test
    void theTreeWorksByKeyboard() {
        String id = api.submit(
                tree("<Sequence><Inverter><AlwaysFailure name='deep'/></Inverter><Sleep msec='1'/></Sequence>"), "");
        api.awaitState(id, "SUCCEEDED");
        tab.open(api.base(), "/missions/" + id);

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
    void aLostServiceIsToldAndCaughtUpWith() throws IOException {
        String id = api.submit(tree("<Sequence><AskOperator question='Go?'/><Sleep msec='600000'/></Sequence>"), "");
        try (Relay relay = new Relay(URI.create(api.base()).getPort())) {
            tab.open("http://127.0.0.1:" + relay.port(), "/missions/" + id);
            assertThat(tab.labelled("Events")).containsText("AskOperator started");

            relay.setCut(true);
            assertThat(page.locator("#connection")).containsText("cannot be reached");
            api.json("POST", "/missions/" + id + "/answer", Map.of("answer", "yes"))
                    .expect(200);
            relay.setCut(false);

            assertThat(tab.node("Sleep, Running")).isVisible();
            assertThat(tab.labelled("Answer")).hasCount(0);
            assertThat(page.locator("#connection")).isEmpty();
        }
        api.post("/missions/" + id + "/cancel");
    }

    @Test
    void theListIsLiveFilteredAndPaged() {
        String robot = robot("console-4");
        tab.open(api.base(), "/?robot=" + robot);
        assertThat(tab.labelled("Missions")).containsText("No mission fits");
        IntStream.range(0, 27)
                .forEach(n -> api.submit(tree("<Work ms='600000'/>"), "robot=" + robot + "&name=job-" + n));

        assertThat(page.locator("tbody tr").first()).containsText("job-26");
        assertThat(page.locator("tbody tr")).hasCount(25);
        tab.button("Older").click();
        assertThat(page.locator("tbody a")).hasText(new String[] {"job-1", "job-0"});
        tab.labelled("State").selectOption("RUNNING");
        page.reload();
        assertThat(page.locator("tbody a")).hasText(new String[] {"job-0"});
    }

    @Test
    void diagnosticsShowAtTheirLinesAndNodes() {
        String main = tree("\n<Sequence>\n<SubTree ID='Leg'/>\n<Sleep msec='soon'/>\n</Sequence>");
        tab.open(api.base(), "/submit");
        page.locator("input[type=file]").setInputFiles(new FilePayload[] {
            file("main.xml", main), file("leg.xml", tree("<Dock/>").replace("Main", "Leg"))
        });

        assertThat(tab.node("Sleep, Failure")).isVisible();
        assertThat(page.locator(".stripes [data-mark=FAILURE]")).hasCSS("top", "60px");
        assertThat(page.locator(".diagnostics li").first()).containsText("main.xml:4");
        assertThat(tab.button("Start mission")).isDisabled();

        tab.labelled("Tree file").fill(main.replace("soon", "50"));
        tab.button("Dry run").click();
        assertThat(page.locator(".dry-run")).containsText("1 action in 6 ticks");
        tab.button("Start mission").click();
        assertThat(tab.node("Dock, Failure")).isVisible();
    }

    @Test
    void everyExampleIsOffered() throws IOException {
        tab.open(api.base(), "/submit");
        tab.labelled("Start from").selectOption("epatrol");
        assertThat(tab.node("battery guard, Idle")).isVisible();

        try (Stream<Path> files = Files.list(Path.of("trees"))) {
            assertEquals(
                    files.map(file -> file.getFileName().toString())
                            .filter(name -> name.endsWith(".xml") && !name.equals("palette.xml"))
                            .map(name -> name.replace(".xml", ""))
                            .collect(Collectors.toSet()),
                    Set.copyOf(page.locator("optgroup[label=Examples] option").allTextContents()));
        }
    }

    private String robot(String id) {
        api.json("PUT", "/robots/" + id, Map.of("adapter", "sim")).expect(201);
        return id;
    }

    private static FilePayload file(String name, String text) {
        return new FilePayload(name, "text/xml", text.getBytes(UTF_8));
    }
}
