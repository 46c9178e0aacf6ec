package dev.sortie.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.sortie.console.TreePages.file;
import static dev.sortie.console.TreePages.treeNamed;
import static dev.sortie.testing.Client.tree;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import com.google.gson.Gson;
import com.microsoft.playwright.APIResponse;
import com.microsoft.playwright.CDPSession;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.options.FilePayload;
import dev.sortie.console.ConsoleService.User;
import dev.sortie.testing.Client;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class EditorTest {
    private final Client api = ConsoleService.api();

    @AutoClose
    private final Tab tab = new Tab();

    private final Page page = tab.page;
    private final TreePages trees = new TreePages(tab);

    @Test
    void aDiagnosticLeadsToItsFileLineAndNode() {
        String main = tree("\n<Sequence>\n<SubTree ID='Leg1'/>\n<Sleep msec='soon'/>\n</Sequence>");
        tab.as(User.OPERATOR).open("/submit");
        trees.pick(Stream.concat(
                        IntStream.range(1, 12)
                                .mapToObj(n -> file("leg-" + n + ".xml", treeNamed("Leg" + n, "<Dock/>"))),
                        Stream.of(file("main.xml", main.replace("<root ", "<root main_tree_to_execute='Main' "))))
                .toArray(FilePayload[]::new));

        assertThat(tab.node("Sleep, Failure")).isVisible();
        assertThat(tab.button("Start mission")).isDisabled();
        assertThat(tab.button("main.xml")).not().isInViewport();
        page.locator(".diagnostics button", new Page.LocatorOptions().setHasText("main.xml:4"))
                .click();
        assertThat(tab.button("main.xml")).isInViewport();
        assertThat(page.locator(".stripes [data-mark=FAILURE]")).hasCSS("top", "60px");
        assertThat(tab.selectedNode()).hasAccessibleName("Sleep, Failure");
    }

    @Test
    void aSearchOutlastsAnEditAndTabReachesStartDuringACheck() {
        tab.as(User.OPERATOR).open("/submit");
        trees.text().fill(tree("<Sequence><Sleep msec='1'/></Sequence>"));
        assertThat(tab.node("Sleep, Idle")).isVisible();
        tab.labelled("Find a node").fill("sleep");
        trees.text().fill(tree("<Sequence><Sleep msec='1'/><Sleep msec='soon'/></Sequence>"));
        assertThat(page.locator(".node.found")).hasCount(2);

        page.route("**/trees/validate*", unanswered -> {});
        tab.labelled("Blackboard").fill("{}");
        IntStream.range(0, 4).forEach(stop -> page.keyboard().press("Tab"));
        assertThat(tab.button("Start mission")).isFocused();
    }

    @Test
    void aDraftIsKeptForItsUserAlone() {
        String draft = tree("<Sleep name='my draft' msec='1'/>");
        tab.as(User.OPERATOR).open("/submit");
        trees.text().fill(draft);
        tab.labelled("Name").fill("my draft");
        page.reload();
        assertThat(trees.text()).hasValue(draft);
        page.navigate(api.base() + "/whoami");
        page.goBack();
        assertThat(tab.labelled("Name")).hasValue("my draft");
        tab.button("Open").press("ArrowDown");
        trees.open("patrol");
        tab.button("Keep editing").click();
        assertThat(trees.text()).hasValue(draft);

        tab.button("Sign out").click();
        assertThat(page.locator("dialog")).containsText("It is lost when you sign out");
        tab.button("Stay signed in").click();
        assertThat(trees.text()).hasValue(draft);
        signOutAndIn();
        assertThat(trees.text()).isEmpty();
        assertThat(tab.labelled("Name")).isEmpty();
        assertFalse(page.evaluate("JSON.stringify(sessionStorage)").toString().contains("my draft"));
    }

    @Test
    void aPersonGetsTheirDraftBackUnlessAnotherHasSignedIn() {
        // As the service answers for a JWT.
        AtomicReference<String> person = new AtomicReference<>("ann");
        page.route("**/whoami", route -> {
            APIResponse answer = route.fetch();
            String named = answer.text().replace("\"name\":\"operator\"", "\"name\":\"" + person.get() + "\"");
            route.fulfill(new Route.FulfillOptions().setResponse(answer).setBody(named));
        });
        tab.as(User.OPERATOR).open("/submit");
        trees.text().fill("<!-- Ann's -->");
        signOutAndIn();
        assertThat(trees.text()).hasValue("<!-- Ann's -->");
        person.set("bob");
        signOutAndIn();
        assertThat(trees.text()).isEmpty();
    }

    @Test
    void aDroppedFolderOpensAsTheApiWouldReadIt(@TempDir Path disk) throws IOException {
        Path project = disk.resolve("ward");
        Stream.of("a", "b", ".git")
                .forEach(folder -> project.resolve(folder).toFile().mkdirs());
        String main = treeNamed("Rounds", "\r\n<Sequence><SubTree ID='Door'/><SubTree ID='Lift'/></Sequence>");
        Files.writeString(project.resolve("main.xml"), "\uFEFF" + main);
        Files.writeString(
                project.resolve("a/tree.xml"),
                "<?xml version='1.0' encoding='ISO-8859-1'?>" + treeNamed("Door", "<Script code=\"@door := 'Tür'\"/>"),
                ISO_8859_1);
        Files.writeString(project.resolve("b/tree.xml"), treeNamed("Lift", "<Script code=\"@lift := '电梯'\"/>"), UTF_16);
        Files.writeString(
                project.resolve("ward.btproj"),
                "<root BTCPP_format='4' project_name='Ward'><include path='main.xml'/><include path='a/tree.xml'/><include path='b/tree.xml'/></root>");
        Files.writeString(project.resolve(".git/old.xml"), "<root");
        Files.writeString(project.resolve("notes.txt"), "no tree");
        tab.as(User.VIEWER).open("/submit");
        trees.text().click();

        trees.pick(file("tree.xml", tree("<Dock/>")), file("tree.xml", tree("<Charge/>")));
        assertThat(page.locator("#toasts")).containsText("Two files are named tree.xml");
        drop(project);
        assertThat(trees.fileTabs())
                .hasText(new String[] {"ward/a/tree.xml", "ward/b/tree.xml", "ward/main.xml", "ward/ward.btproj"});
        tab.button("Dry run").click();
        assertThat(trees.trial()).containsText("door=\"Tür\"");
        assertThat(trees.trial()).containsText("lift=\"电梯\"");

        trees.pick(file("tree.xml", tree("<Dock/>")));
        tab.button("New project").click();
        assertThat(trees.fileTabs()).hasText(new String[] {"tree.xml"});
        trees.pick(file("tree.xml", tree("<Charge/>")));
        assertThat(page.locator(".source-question")).containsText("Adding replaces tree.xml");
        assertThat(trees.text()).hasValue(tree("<Dock/>"));
        tab.button("Add and replace").click();
        assertThat(trees.text()).hasValue(tree("<Charge/>"));
    }

    @Test
    void aLibraryProjectRunsTheTreeThatTheApiRunsAndIsSavedAgain() {
        String main = treeNamed("EditorsOwn", "\r\n<Sleep msec='1'/>\r\n");
        String sibling = treeNamed("EditorsSibling", "<AlwaysFailure/>")
                .replace("<root ", "<root main_tree_to_execute='EditorsSibling' ");
        api.json("PUT", "/trees/two-mains", Map.of("tree", main, "files", Map.of("own.xml", main, "a.xml", sibling)))
                .expect(201);
        tab.as(User.ADMIN).open("/library/two-mains");
        tab.link("Open in the editor").click();
        assertThat(trees.fileTabs()).hasCount(2);

        trees.text().fill(trees.text().inputValue().replace("'1'", "'2'"));
        tab.button("Save to library…").click();
        tab.button("Save").click();
        tab.button("Save new version").click();
        assertThat(page.locator(".saving")).containsText("Saved as version 2 of two-mains");
        JsonNode saved = api.get("/trees/two-mains").expect(200);
        assertEquals(main.replace("'1'", "'2'"), saved.get("tree").asString());

        tab.button("Start mission").click();
        assertEquals("EditorsOwn", trees.startedMission().get("name").asString());
    }

    private void signOutAndIn() {
        tab.button("Sign out").click();
        tab.button("Sign out anyway").click();
        tab.labelled("Token").fill(User.OPERATOR.token());
        tab.button("Sign in").click();
    }

    /** Drags from the disk, as a script's own event cannot. */
    private void drop(Path folder) {
        CDPSession browser = page.context().newCDPSession(page);
        Map<String, Object> data =
                Map.of("items", List.of(), "files", List.of(folder.toString()), "dragOperationsMask", 1);
        for (String type : List.of("dragEnter", "dragOver", "drop")) {
            browser.send(
                    "Input.dispatchDragEvent",
                    new Gson()
                            .toJsonTree(Map.of("type", type, "x", 200, "y", 300, "data", data))
                            .getAsJsonObject());
        }
    }
}
