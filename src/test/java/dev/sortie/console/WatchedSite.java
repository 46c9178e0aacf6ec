package dev.sortie.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.sortie.testing.Client.tree;

import com.microsoft.playwright.Locator;
import dev.sortie.testing.Client;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** What each view of the console shows of a small site, before and after that has changed. Its things are named watched. */
final class WatchedSite {
    /** {@code before} may also type into the view, and {@code after} use it. */
    record View(String address, Consumer<Locator> before, Consumer<Locator> after) {}

    static final String DRAFT = tree("<Sequence><Dock/><Charge/></Sequence>");

    private static final String CARD = "[aria-label=watched]";
    private static final String ROW = "[data-key=watched]";
    private static final String WHOLE = ":scope";

    private final String asking;
    private final String waiting;

    WatchedSite(Client api) {
        api.json("PUT", "/robots/watched", Map.of("adapter", "sim", "labels", Map.of("team", "night")))
                .expect(201);
        api.json("PUT", "/resources/watched", Map.of()).expect(201);
        api.xml("PUT", "/trees/watched", tree("<Sleep msec='1'/>")).expect(201);
        schedule(api, "0 2 29 2 *").expect(201);
        asking = api.submit(tree("""
                <Parallel>
                  <AskOperator question="Which bay?" answer="{bay}"/>
                  <Sequence>
                    <AskOperator question="Before?" options="before"/>
                    <WithResource name="watched"><AskOperator question="After?" options="after"/></WithResource>
                  </Sequence>
                </Parallel>"""), "name=watched-asks");
        waiting = api.submit(tree("<Sleep msec='1000000'/>"), "name=watched-waits");
    }

    /** Changes something that each view shows. */
    void change(Client api) {
        String first = api.awaitAt(
                        "/missions/" + asking,
                        mission -> mission.path("questions").size() == 2)
                .get("questions")
                .valueStream()
                .filter(question -> !question.get("options").isEmpty())
                .findFirst()
                .orElseThrow()
                .get("id")
                .asString();
        api.json("POST", "/missions/" + asking + "/answer", Map.of("question", first, "answer", "before"))
                .expect(200);
        api.post("/missions/" + waiting + "/cancel").expect(200);
        api.json("POST", "/robots/watched/hold", Map.of("reason", "A spill")).expect(200);
        api.xml("PUT", "/trees/watched", tree("<Sleep msec='2'/>")).expect(200);
        schedule(api, "0 3 29 2 *").expect(200);
        api.awaitState(waiting, "CANCELED");
    }

    private static Client.Reply schedule(Client api, String cron) {
        return api.json("PUT", "/schedules/watched", Map.of("cron", cron, "mission", Map.of("treeName", "watched")));
    }

    List<View> views(boolean maySteer) {
        return List.of(
                questions("/", maySteer),
                changing("/robots", CARD, "No mission", "A spill"),
                new View(
                        "/robots?robot=watched",
                        shows(CARD, "Online"),
                        shows(CARD, "A spill")
                                .andThen(view -> assertThat(view.getByLabel("Resume watched"))
                                        .hasCount(maySteer ? 1 : 0))),
                changing("/missions?name=watched", "[data-key='" + waiting + "']", "Running", "Canceled"),
                new View(
                        "/statistics?name=watched",
                        shows(WHOLE, "0 missions had ended"),
                        presses("Count again").andThen(shows(WHOLE, "1 mission had ended"))),
                questions("/missions/" + asking, maySteer),
                new View(
                        "/missions/" + asking + "/replay",
                        shows(WHOLE, "its history up to when you opened it"),
                        presses("Verify").andThen(shows(WHOLE, "The replay matches the mission"))),
                changing("/site", ".plan-robots " + ROW, "Free", "Held"),
                changing("/site/pools", "[aria-label='team:night']", "1 free", "1 held"),
                changing("/site/resources", CARD, "Free", "1 of 1 taken"),
                changing("/site/schedules", CARD, "0 2 29 2 *", "0 3 29 2 *"),
                changing("/library", ROW, "Version 1", "Version 2"),
                changing("/library/watched/versions", ".version-list li:first-child", "Version 1", "Version 2"),
                drafting("/library/watched", "Name", "A draft", shows(WHOLE, "Version 2 is the latest")),
                drafting(
                        "/submit",
                        "Tree file",
                        DRAFT,
                        shows("option" + ROW, "held")
                                .andThen(presses("Dry run"))
                                .andThen(shows(".trial", "2 actions"))),
                new View("/submit/replay", shows(WHOLE, "no robot got a command"), view -> {
                    labelled(view, "Step").press("End");
                    assertThat(labelled(view, "Events")).containsText("Charge succeeded");
                }));
    }

    List<View> adminViews() {
        return List.of(
                drafting("/robots/add", "Name", "added", view -> {
                    labelled(view, "Connection").selectOption("sim");
                    presses("Add robot")
                            .andThen(shows(WHOLE, "added is online."))
                            .accept(view);
                }),
                drafting(
                        "/robots/watched/edit",
                        "Labels",
                        "team:day",
                        presses("Save changes").andThen(shows(WHOLE, "watched is online."))));
    }

    /** One question takes the place of another, and a half-typed answer to a third stays. */
    private static View questions(String address, boolean maySteer) {
        return new View(
                address,
                view -> {
                    assertThat(view.locator("strong").getByText("Before?")).isVisible();
                    if (maySteer) {
                        labelled(view, "Answer").fill("bay tw");
                    }
                },
                view -> {
                    assertThat(view.locator("strong").getByText("After?")).isVisible();
                    assertThat(view.locator("strong").getByText("Before?")).hasCount(0);
                    assertThat(view.locator(".answers")).hasCount(maySteer ? 2 : 0);
                    if (maySteer) {
                        assertThat(labelled(view, "Answer")).hasValue("bay tw");
                    }
                });
    }

    private static View changing(String address, String selector, String before, String after) {
        return new View(address, shows(selector, before), shows(selector, after));
    }

    /** What is typed into a field stays. */
    private static View drafting(String address, String label, String text, Consumer<Locator> after) {
        return new View(
                address,
                view -> labelled(view, label).fill(text),
                after.andThen(view -> assertThat(labelled(view, label)).hasValue(text)));
    }

    private static Consumer<Locator> shows(String selector, String text) {
        return view -> assertThat(view.locator(selector)).containsText(text);
    }

    private static Consumer<Locator> presses(String button) {
        return view -> view.locator("button:text-is('" + button + "')").press("Enter");
    }

    private static Locator labelled(Locator view, String label) {
        return view.locator("[aria-label='" + label + "']");
    }
}
