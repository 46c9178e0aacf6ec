package dev.sortie.bench;

import static dev.sortie.testing.Client.tree;

import com.microsoft.playwright.Page;
import dev.sortie.testing.Chromium;
import dev.sortie.testing.Client;
import dev.sortie.testing.Service;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.IntStream;

/** Times the console in Chromium: a running tree of 1,000 nodes, and the lists over 20,000 missions. */
public final class ConsoleBenchmark {
    private static final int MISSIONS = 20_000;
    private static final int ROUNDS = 7;

    /** Milliseconds from an action until the frame after the one in which a condition holds. */
    private static final String UNTIL = """
            async () => {
              const frame = () => new Promise(requestAnimationFrame);
              const first = () => document.querySelector('tbody tr')?.dataset.key;
              const before = first();
              const began = performance.now();
              %s;
              while (!(%s)) await frame();
              await frame();
              await frame();
              return performance.now() - began;
            }""";

    private static final String FRAMES = """
            async () => {
              const gaps = [];
              for (let last = performance.now(), end = last + 5000; last < end;) {
                await new Promise(requestAnimationFrame);
                %s;
                gaps.push(performance.now() - last);
                last += gaps.at(-1);
              }
              gaps.sort((a, b) => a - b);
              return `${(gaps.length / 5).toFixed(0)} frames a second, p95 ${gaps[Math.floor(gaps.length * 0.95)].toFixed(0)} ms`;
            }""";

    private ConsoleBenchmark() {}

    public static void main(String[] arguments) {
        try (Service service = new Service();
                Chromium chromium = new Chromium()) {
            Page page = chromium.newPage();
            page.navigate(service.client().base());
            timeTree(service.client(), page);
            timeLists(service.client(), page);
        }
    }

    /** Nine branches of 111 nodes, each of which moves on to its next leaf every 50 ms. */
    private static void timeTree(Client api, Page page) {
        String group = "<Sequence>" + "<Sleep msec='50'/>".repeat(11) + "</Sequence>";
        String branch = "<Repeat num_cycles='-1'><Sequence><AlwaysSuccess/>" + group.repeat(9) + "</Sequence></Repeat>";
        String id = api.submit(tree("<Parallel>" + branch.repeat(9) + "</Parallel>"), "");
        time(
                page,
                "Open 1,000 nodes",
                "location.hash = '/submit'",
                "location.hash = '/missions/" + id + "'",
                "document.querySelectorAll('.edge').length === 1000");
        System.out.println("Running: " + page.evaluate(FRAMES.formatted("")));
        page.getByLabel("Show the whole tree").click();
        System.out.println("Running, all in view: " + page.evaluate(FRAMES.formatted("")));
        page.getByLabel("Find a node").fill("Parallel");
        page.getByLabel("Find a node").fill("");
        System.out.println(
                "Running, while zooming: "
                        + page.evaluate(
                                FRAMES.formatted(
                                        "document.querySelector('.canvas').dispatchEvent(new WheelEvent('wheel', {deltaY: gaps.length % 60 < 30 ? 5 : -5, clientX: 500, clientY: 400}))")));
        api.post("/missions/" + id + "/cancel");
    }

    private static void timeLists(Client api, Page page) {
        new ForkJoinPool(32)
                .submit(() -> IntStream.range(0, MISSIONS)
                        .parallel()
                        .forEach(n -> api.submit(tree(n % 100 == 0 ? "<AlwaysFailure/>" : "<AlwaysSuccess/>"), "")))
                .join();
        String changed = "first() && first() !== before";
        time(page, "Open the list", "location.hash = '/submit'", "location.hash = '/missions'", changed);
        time(page, "Next page", "", "document.querySelector('.paging button:last-child').click()", changed);
        time(page, "Filter by state", "location.hash = '/submit'", "location.hash = '/missions?state=FAILED'", changed);
        time(
                page,
                "Open the first page",
                "location.hash = '/submit'",
                "location.hash = '/'",
                "document.querySelector('.need')");
        time(
                page,
                "Open the statistics",
                "location.hash = '/submit'",
                "location.hash = '/statistics'",
                "document.querySelector('.chart')");
    }

    private static void time(Page page, String what, String before, String action, String condition) {
        double[] millis = IntStream.range(0, ROUNDS)
                .mapToDouble(round -> {
                    page.evaluate("() => { " + before + " }");
                    page.waitForTimeout(300);
                    return ((Number) page.evaluate(UNTIL.formatted(action, condition))).doubleValue();
                })
                .sorted()
                .toArray();
        System.out.printf("%s: median %.0f ms, slowest %.0f ms%n", what, millis[ROUNDS / 2], millis[ROUNDS - 1]);
    }
}
