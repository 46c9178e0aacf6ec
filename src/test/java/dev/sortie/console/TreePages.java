package dev.sortie.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.sortie.testing.Client.tree;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.FilePayload;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Steps that the tests of the editor and of the library share. */
record TreePages(Tab tab) {
    static String treeNamed(String id, String nodes) {
        return tree(nodes).replace("Main", id);
    }

    static FilePayload file(String name, String text) {
        return new FilePayload(name, "text/xml", text.getBytes(UTF_8));
    }

    /** Adds a simulated robot, which has its id as the label {@code team}. */
    static String robot(String id) {
        ConsoleService.api()
                .json("PUT", "/robots/" + id, Map.of("adapter", "sim", "labels", Map.of("team", id)))
                .expect(201);
        return id;
    }

    Locator text() {
        return tab.labelled("Tree file");
    }

    Locator fileTabs() {
        return tab.page.locator(".file");
    }

    Locator trial() {
        return tab.page.locator(".trial");
    }

    void pick(FilePayload... files) {
        tab.page.locator("input[type=file][multiple]").setInputFiles(files);
    }

    void open(String menuItem) {
        tab.button("Open").click();
        tab.button(menuItem).click();
    }

    /** Waits for the page of a mission, and reads that mission. */
    JsonNode startedMission() {
        assertThat(tab.page).hasURL(Pattern.compile("#/missions/."));
        return ConsoleService.api().mission(tab.page.url().replaceAll(".*/missions/|\\?.*", ""));
    }

    /** Each of the parts can be brought into sight on a phone and on a desk, without scrolling sideways. */
    void assertFits(Locator... parts) {
        for (int width : List.of(390, 1280)) {
            tab.wide(width);
            for (Locator part : parts) {
                part.scrollIntoViewIfNeeded();
                assertThat(part).isInViewport();
            }
            tab.assertFitsItsWidth();
        }
    }
}
