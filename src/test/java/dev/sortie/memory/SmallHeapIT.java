package dev.sortie.memory;

import static dev.sortie.testing.LargeInputs.each;
import static dev.sortie.testing.LargeInputs.file;
import static dev.sortie.testing.LargeInputs.script;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Client;
import dev.sortie.testing.LargeInputs;
import dev.sortie.testing.ReportingRobots;
import dev.sortie.testing.SortieProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Input within the limits that could exhaust a small heap. The process ends if it does. */
class SmallHeapIT {
    private static final List<String> JVM =
            List.of("-XX:TieredStopAtLevel=1", "-Xmx384m", "-XX:+ExitOnOutOfMemoryError");

    private static final String ASK = "<AskOperator question='{q}'/>";

    private static SortieProcess sortie;
    private static Client api;

    @BeforeAll
    static void start(@TempDir Path folder) {
        sortie = new SortieProcess(folder, SortieProcess.freePort(), JVM, Map.of(), "--sortie.simulated-robots=0");
        api = sortie.awaitReady().client();
    }

    @AfterAll
    static void stop() {
        sortie.close();
    }

    @AfterEach
    void cancelAll() {
        assertThat(sortie.process().isAlive()).as(sortie::log).isTrue();
        for (JsonNode mission :
                api.get("/missions?state=RUNNING&limit=1000").expect(200).get("items")) {
            api.post("/missions/" + mission.get("id").asString() + "/cancel").expect(200);
        }
        await().until(() -> api.metric("sortie_missions{state=\"RUNNING\"}") == 0);
    }

    /** Gives the replies that were served, of which there must be one. The others must have been told to come back. */
    private static List<Client.Reply> atOnce(int count, IntFunction<Client.Reply> request) {
        ExecutorService threads = Executors.newFixedThreadPool(count);
        List<CompletableFuture<Client.Reply>> sent = IntStream.range(0, count)
                .mapToObj(i -> CompletableFuture.supplyAsync(() -> request.apply(i), threads))
                .toList();
        threads.shutdown();
        Map<Boolean, List<Client.Reply>> replies = sent.stream()
                .map(CompletableFuture::join)
                .collect(Collectors.partitioningBy(reply -> reply.status() < 300));
        assertThat(replies.get(false)).allSatisfy(reply -> {
            reply.expect(429);
            assertThat(reply.headers().firstValue("Retry-After")).isPresent();
        });
        assertThat(replies.get(true)).isNotEmpty();
        return replies.get(true);
    }

    @Test
    void blackboardsOfManySmallObjects() {
        String third = LargeInputs.list("{\"x\":1.5}", 80_000);
        byte[] body = ("{\"tree\":\"" + file("")
                        + "\",\"blackboard\":{\"a\":%s,\"b\":%s,\"c\":%s}}".formatted(third, third, third))
                .getBytes(UTF_8);

        List<Client.Reply> served = atOnce(12, i -> api.send("POST", "/missions", "application/json", body));

        assertThat(served.get(0).json().has("id")).isTrue();
        JsonNode mission = api.mission(served.get(0).json().get("id").asString());
        assertThat(mission.at("/blackboard/c/79999/x").asDouble()).isEqualTo(1.5);
    }

    @Test
    void aTreeOfLongScripts() {
        String tree = file(each(130, i -> script("a:=1;".repeat(11_990) + i)));

        assertThat(atOnce(3, i -> api.xml("POST", "/trees/validate", tree))
                        .get(0)
                        .json()
                        .get("valid")
                        .asBoolean())
                .isTrue();
    }

    @Test
    void aTreeThatCanNeverFitIsToldSo() {
        String tree = file(each(8400, i -> script("1 || v" + i + ".a".repeat(450))));

        Client.Reply reply = api.xml("POST", "/missions", tree);

        reply.expect(422);
        assertThat(reply.detail()).contains("MiB of memory", "larger heap");
    }

    @Test
    void manyOpenActionsWithOneLargeInput() {
        String id = submitWithLargeEntry("<Parallel>" + ASK.repeat(200) + "</Parallel>");

        JsonNode failed = await().until(() -> api.mission(id), mission -> mission.hasNonNull("error"));
        assertThat(failed.at("/error/message").asString()).contains("inputs of the open actions", "8 MiB");
    }

    @Test
    void largeInputsOfActionsThatAreHaltedAtOnce() {
        String id = submitWithLargeEntry(
                "<Repeat num_cycles='40'><Parallel success_count='1'>" + ASK + "<AlwaysSuccess/></Parallel></Repeat>");

        await().until(() -> api.mission(id).get("ticks").asInt() > 0);
        assertThat(api.post("/missions/" + id + "/pause")
                        .expect(200)
                        .get("state")
                        .asString())
                .isEqualTo("PAUSED");
        api.post("/missions/" + id + "/cancel").expect(200);
    }

    private static String submitWithLargeEntry(String nodes) {
        return api.json(
                        "POST",
                        "/missions",
                        Map.of("tree", file(nodes), "blackboard", Map.of("q", "\u8def".repeat(3_000_000))))
                .expect(201)
                .get("id")
                .asString();
    }

    @Test
    void viewsOfTheLargestTree() {
        String id = api.submit(file("<AlwaysSuccess/>".repeat(119_998)), "");

        for (Client.Reply view : atOnce(2, i -> api.get("/missions/" + id + "/tree"))) {
            assertThat(StringUtils.countMatches(view.text(), "\"path\":")).isEqualTo(120_000);
            assertThat(view.text()).endsWith("]}");
        }
    }

    @Test
    void robotsThatReportLongPaths() throws IOException {
        List<String> report = List.of("{\"telemetry\":{\"path\":" + LargeInputs.path(20_000) + "}}");
        try (ReportingRobots robots = new ReportingRobots()) {
            for (int i = 0; i < 40; i++) {
                api.json("PUT", "/robots/r" + i, robots.robot("r" + i, report)).expect(201);
            }
            await().atMost(Duration.ofSeconds(30)).until(() -> api.metric("sortie_robots{link=\"ONLINE\"}") == 40);

            assertThat(api.get("/robots/r39").json().at("/telemetry/path").size())
                    .isEqualTo(20_000);
        } finally {
            IntStream.range(0, 40).forEach(i -> api.delete("/robots/r" + i));
        }
    }

    /** The trees are wide so that about a hundred fill the memory for missions. */
    @Test
    void distinctTreesAreRefusedBeforeTheyOutgrowHalfTheHeap() {
        int admitted = 0;
        Client.Reply reply;
        do {
            int tree = admitted++;
            reply = api.xml("POST", "/missions", file(each(1500, i -> script("v" + i + " := " + tree + " + 1"))));
        } while (reply.status() == 201);

        reply.expect(429);
        assertThat(reply.detail()).contains("memory for missions");
        assertThat(admitted).isGreaterThan(50);
        assertThat(liveBytes()).isLessThan((192 + 64) << 20);
    }

    private static long liveBytes() {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        try {
            Process histogram =
                    new ProcessBuilder(jcmd, String.valueOf(sortie.process().pid()), "GC.class_histogram").start();
            String text = new String(histogram.getInputStream().readAllBytes(), UTF_8);
            return Long.parseLong(StringUtils.substringAfterLast(text.strip(), " "));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
