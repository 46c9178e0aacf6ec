package dev.sortie.bench;

import static org.awaitility.Awaitility.await;

import dev.sortie.common.Json;
import dev.sortie.testing.Client;
import dev.sortie.testing.LargeInputs;
import dev.sortie.testing.RobotProcess;
import dev.sortie.testing.SortieProcess;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;

/**
 * Sends inputs at nine tenths of the limits, twelve at once, to the packaged jar in a heap of 384 MB, while 100 robots
 * each have a mission that ticks every 10 ms. Arguments: words, of which a shape's name must hold one, and options for
 * the service's JVM.
 */
public final class MemoryBenchmark {
    static final int AT_ONCE = 12;

    private static final int ROBOTS = 100;
    private static final double MAX_SECONDS = 5;
    private static final double LEAST_ON_TIME = 99;

    /** These really take 170 MB and more once compiled, so 422 is the right answer. All others must be served. */
    private static final List<String> LARGER_THAN_HALF_THE_HEAP = List.of("long paths of fields", "scripts that nest");

    private static final String TICKS = "sortie_tick_lateness_seconds_count";
    private static final String ON_TIME = "sortie_tick_lateness_seconds_bucket{le=\"0.01\"}";
    private static final String PATROL = Client.tree("""
            <ReactiveSequence>
              <ScriptCondition code="robot.battery &gt; -1" _safety="true"/>
              <Work ms="100000000"/>
            </ReactiveSequence>""");

    private final SortieProcess sortie;
    private final Client api;
    private final Burst http;
    private final List<String> chosen;
    private final List<String> missions = new ArrayList<>();
    private final List<String> faults = new ArrayList<>();
    private double ticks;
    private double onTime;
    private int shapes;

    private MemoryBenchmark(SortieProcess sortie, Burst http, List<String> chosen) {
        this.sortie = sortie;
        this.http = http;
        this.chosen = chosen;
        api = sortie.client();
    }

    public static void main(String[] args) throws IOException {
        List<String> jvm = Stream.concat(
                        Stream.of("-Xmx384m", "-XX:+ExitOnOutOfMemoryError"),
                        Stream.of(args).filter(arg -> arg.startsWith("-")))
                .toList();
        Path folder = Files.createTempDirectory("sortie-bench-");
        String robots = "robot --grpc 0 --quiet --report-ms 500 --count " + ROBOTS;
        boolean passed;
        try (RobotProcess fleet = RobotProcess.ofJar(folder, SortieProcess.QUICK_START, robots);
                SortieProcess sortie = new SortieProcess(
                        folder, SortieProcess.freePort(), jvm, Map.of(), "--sortie.simulated-robots=0");
                Burst http = new Burst(sortie.awaitReady().client().base())) {
            passed = new MemoryBenchmark(
                            sortie,
                            http,
                            Stream.of(args).filter(arg -> !arg.startsWith("-")).toList())
                    .run(fleet.url());
        } finally {
            FileUtils.deleteQuietly(folder.toFile());
        }
        System.exit(passed ? 0 : 1);
    }

    static String submission(String tree, String blackboard) {
        return "{\"tree\":" + Json.write(tree) + ",\"blackboard\":" + blackboard + "}";
    }

    /** Returns the path of a mission that lasts until {@link #cancelAll}. */
    String submit(String tree, String blackboard) {
        Burst.Answer answer = http.begin(http.json("POST", "/missions", submission(tree, blackboard)))
                .join();
        if (!answer.served()) {
            throw new IllegalStateException("A mission that was sent alone got " + answer);
        }
        missions.add(answer.location());
        return answer.location();
    }

    void cancelAll() {
        cancel(missions);
        missions.clear();
    }

    void burst(String shape, IntFunction<HttpRequest> request) {
        burst(shape, request, unused -> {});
    }

    /** {@code settled} waits for what follows from a request that was served. */
    void burst(String shape, IntFunction<HttpRequest> request, IntConsumer settled) {
        if (!chosen.isEmpty() && chosen.stream().noneMatch(shape::contains)) {
            return;
        }
        List<HttpRequest> requests =
                IntStream.range(0, AT_ONCE).mapToObj(request).toList();
        String bystander = api.submit(LargeInputs.file(""), "");
        Samples before = Samples.of(sortie);
        CompletableFuture<Burst.Answer> cancel = CompletableFuture.supplyAsync(
                        () -> http.post("/missions/" + bystander + "/cancel"),
                        CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS))
                .thenCompose(http::begin);
        List<Burst.Answer> answers = http.send(requests);
        IntStream.range(0, AT_ONCE).filter(i -> answers.get(i).served()).forEach(settled);
        Burst.Answer canceled = cancel.join();
        Samples after = Samples.of(sortie);

        long served = answers.stream().filter(Burst.Answer::served).count();
        double slowest =
                answers.stream().mapToDouble(Burst.Answer::seconds).max().orElseThrow();
        boolean exempt = LARGER_THAN_HALF_THE_HEAP.stream().anyMatch(shape::endsWith);
        List<String> wrong = new ArrayList<>();
        answers.stream()
                .filter(answer -> !answer.served() && !answer.refusedForNow() && !(exempt && answer.tooLarge()))
                .findFirst()
                .ifPresent(answer -> wrong.add(answer.status() + " " + answer.text()));
        cancelMissionsOf(answers);
        if (served == 0) {
            Burst.Answer alone = http.begin(requests.get(0)).join();
            cancelMissionsOf(List.of(alone));
            if (!alone.served() && !(exempt && alone.tooLarge())) {
                wrong.add("not served alone: " + alone.status() + " " + alone.text());
            }
        }
        if (slowest > MAX_SECONDS) {
            wrong.add("too slow");
        }
        if (!canceled.served() || canceled.seconds() > MAX_SECONDS) {
            wrong.add("a cancel got " + canceled);
        }
        shapes++;
        ticks += after.since(before, TICKS);
        onTime += after.since(before, ON_TIME);
        wrong.forEach(fault -> faults.add(shape + ": " + fault));
        System.out.printf(
                "%-48s %6d %7d %7.1f s %5.1f s %6.2f s %7.2f%% %s%n",
                shape,
                served,
                answers.stream()
                        .filter(answer -> answer.refusedForNow() || answer.tooLarge())
                        .count(),
                slowest,
                after.since(before, Samples.CPU),
                canceled.seconds(),
                100 * after.since(before, ON_TIME) / after.since(before, TICKS),
                wrong.isEmpty() ? "" : "FAILED");
    }

    private boolean run(String robotUrl) throws IOException {
        for (int i = 1; i <= ROBOTS; i++) {
            api.json("PUT", "/robots/robot-" + i, Map.of("adapter", "grpc", "url", robotUrl))
                    .expect(201);
        }
        await().atMost(Duration.ofMinutes(1)).until(() -> api.metric("sortie_robots{link=\"ONLINE\"}") == ROBOTS);
        for (int i = 1; i <= ROBOTS; i++) {
            api.submit(PATROL, "robot=robot-" + i);
        }
        long lostBefore = lostLinks();
        System.out.printf(
                "%-48s %6s %7s %9s %7s %8s %8s%n",
                "shape", "served", "refused", "slowest", "CPU", "a cancel", "on time");
        try {
            new LimitShapes(this, api, http).all();
            if (api.metric("sortie_missions{state=\"RUNNING\"}") != ROBOTS) {
                faults.add("not exactly the robots' missions are running");
            }
        } catch (RuntimeException | AssertionError e) {
            faults.add(e
                    + (sortie.process().isAlive()
                            ? ""
                            : "; the service died:\n" + StringUtils.right(sortie.log(), 2000)));
        }
        if (sortie.log().contains(" ERROR ")) {
            faults.add("the service logged an error: "
                    + StringUtils.left(StringUtils.substringAfter(sortie.log(), " ERROR "), 2000));
        }
        long lost = lostLinks() - lostBefore;
        double share = 100 * onTime / ticks;
        if (lost > 0 || share < LEAST_ON_TIME) {
            faults.add("the robots were disturbed");
        }
        System.out.printf(
                "%d shapes; %d lost links; %.2f%% of the %.0f ticks during the bursts were at most 10 ms late%n",
                shapes, lost, share, ticks);
        faults.forEach(System.out::println);
        System.out.println(faults.isEmpty() ? "PASSED" : "FAILED");
        return faults.isEmpty();
    }

    private long lostLinks() {
        return sortie.log()
                .lines()
                .filter(line -> line.contains("Robot robot-") && line.contains("is offline"))
                .count();
    }

    private void cancelMissionsOf(List<Burst.Answer> answers) {
        cancel(answers.stream()
                .map(Burst.Answer::location)
                .filter(StringUtils::isNotEmpty)
                .toList());
    }

    private void cancel(List<String> paths) {
        paths.forEach(path -> http.begin(http.post(path + "/cancel")).join());
    }
}
