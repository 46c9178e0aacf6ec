package dev.sortie.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.sortie.console.ConsoleService.User.OPERATOR;
import static dev.sortie.testing.Client.tree;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.assertions.LocatorAssertions;
import com.microsoft.playwright.options.BoundingBox;
import dev.sortie.testing.Client;
import dev.sortie.testing.SortieProcess;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class HoldPagesTest {
    private final Client api = ConsoleService.api();

    @AutoClose
    private final Tab tab = new Tab();

    private final Page page = tab.page;
    private final Locator banners = page.locator("#banners");

    @AfterEach
    void resumeTheFleet() {
        api.post("/fleet/resume").expect(200);
    }

    @Test
    void aDoubleClickInADialogPressesNothingBehindIt() {
        robot("behind");
        hold("/robots/behind/drain", "tea");
        tab.wide(390).as(OPERATOR).open("/robots?robot=behind");
        tab.button("Hold behind").click();
        BoundingBox box = tab.button("Not now").boundingBox();
        // The second click comes as soon as the dialog has closed, on a guarded button and on a plain one.
        page.evaluate("""
                () => document.querySelector('dialog').addEventListener('click', ({ x, y }) => {
                  window.pressed = '';
                  for (const [key, clientX] of [['Resume', 0], ['Hold', x]]) {
                    const button = document.querySelector(`.robot [data-key=${key}]`);
                    button.onclick = () => (window.pressed += key);
                    button.dispatchEvent(new MouseEvent('click', { detail: 1, clientX, clientY: y }));
                  }
                })""");
        page.mouse().click(box.x + box.width / 2, box.y + box.height / 2);

        assertEquals("", page.evaluate("window.pressed"));
        api.delete("/robots/behind");
    }

    @Test
    void aCardShowsEveryHoldAndResumeLiftsNoOther() {
        robot("twice");
        hold("/robots/twice/drain", "tea");
        tab.as(OPERATOR).open("/robots?robot=twice");
        Locator card = tab.labelled("twice");
        assertThat(card).containsText("tea");
        page.route("**/twice/resume", route -> {
            hold("/robots/twice/hold", "person under robot");
            route.resume();
        });
        tab.button("Resume twice").click();
        assertThat(page.locator("#toasts")).containsText("The holds have changed");

        hold("/fleet/hold", "lunch");
        assertThat(card).containsText("Fleet hold");
        assertThat(card).containsText("tea");
        assertThat(card).containsText("person under robot");
        tab.button("Resume twice").click();
        assertThat(tab.button("Resume twice")).isDisabled();
        assertThat(card).not().containsText("tea");
        api.delete("/robots/twice");
    }

    @Test
    void aHeldRobotTakesFurtherHolds() {
        robot("again");
        hold("/robots/again/hold", "a loose wheel");
        hold("/robots/again/drain", "tea");
        tab.as(OPERATOR).open("/robots?robot=again");
        tab.button("Hold again").click();
        page.keyboard().type("a spill\n");
        assertThat(tab.labelled("again")).containsText("by operator: a spill");
        tab.button("Drain again").click();
        page.keyboard().type("end of shift\n");
        assertThat(tab.labelled("again")).containsText("by operator: end of shift");
        tab.link("Now").click();
        assertThat(page.locator("h1")).hasText("What needs me now?");
        tab.button("Hold again").click();
        page.keyboard().type("a visitor\n");

        assertThat(tab.labelled("Robots")).containsText("a visitor");
        assertEquals(
                List.of("a loose wheel", "a spill", "a visitor", "tea", "end of shift"),
                api.get("/robots/again").json().get("holds").findValuesAsString("reason"));
        api.delete("/robots/again");
    }

    @Test
    void aSecondFleetHoldIsShownAndNotLiftedByAnOpenDialog() {
        hold("/fleet/hold", "lunch");
        tab.as(OPERATOR).open("/");
        tab.button("Resume the fleet").click();
        page.route("**/fleet/resume", route -> {
            hold("/fleet/hold", "person in aisle 4");
            route.resume();
        });
        tab.button("Resume all robots").click();

        assertThat(page.locator("#toasts")).containsText("The holds have changed");
        assertThat(banners).containsText("person in aisle 4");
        assertThat(banners).containsText("lunch");
        tab.button("Resume the fleet").click();
        tab.button("Resume all robots").click();
        assertThat(banners).isEmpty();
    }

    @Test
    void aLongReasonLeavesTheWarningInSight() {
        api.json(
                        "PUT",
                        "/robots/away",
                        Map.of("adapter", "http", "url", "http://127.0.0.1:" + SortieProcess.freePort()))
                .expect(201);
        hold("/fleet/hold", "A long reason. ".repeat(60));
        tab.wide(390).as(OPERATOR).open("/");

        assertThat(banners.getByText("may still move"))
                .isInViewport(new LocatorAssertions.IsInViewportOptions().setRatio(1));
        tab.assertFitsItsWidth();
        api.delete("/robots/away");
    }

    @Test
    void aFleetHoldThatFailsIsToldUntilItIsRepeated() {
        tab.as(OPERATOR).open("/");
        page.route("**/fleet/hold", Route::abort);
        tab.button("Hold fleet").click();
        page.keyboard().type("A spill\n");
        assertThat(banners).containsText("The fleet may NOT be held");
        tab.link("Robots").click();

        page.unroute("**/fleet/hold");
        tab.button("Try again").click();
        assertThat(banners).containsText("A spill");
        assertThat(banners).not().containsText("NOT");
    }

    @Test
    void aHalfTypedAnswerOutlastsAHold() {
        robot("asking");
        String id = api.submit(tree("<AskOperator question='Which bay?' answer='{bay}'/>"), "robot=asking");
        tab.as(OPERATOR).open("/");
        Locator answer = page.locator("[data-key^='" + id + "'] input");
        answer.fill("bay tw");
        hold("/robots/asking/hold", "");
        assertThat(answer).hasCount(0);
        api.post("/robots/asking/resume").expect(200);

        assertThat(answer).hasValue("bay tw");
        api.post("/missions/" + id + "/cancel").expect(200);
    }

    private void robot(String id) {
        api.json("PUT", "/robots/" + id, Map.of("adapter", "sim")).expect(201);
    }

    private void hold(String path, String reason) {
        api.json("POST", path, Map.of("reason", reason)).expect(200);
    }
}
