package dev.sortie.service;

import static dev.sortie.testing.Client.tree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Behaviors;
import dev.sortie.testing.Client;
import dev.sortie.testing.Events;
import dev.sortie.testing.Postgres;
import dev.sortie.testing.RobotProcess;
import dev.sortie.testing.SortieProcess;
import dev.sortie.testing.TestRobot;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The packaged jar is killed and stopped during missions, while its robots go on in this process. */
class RestartIT {
    private static final int STEPS = 60;
    private static final String ENDLESS_WORK = tree("<Work ms=\"900000\"/>");

    @TempDir
    Path folder;

    @AutoClose
    private final TestRobot busy = new TestRobot();

    @AutoClose
    private final TestRobot stepping = new TestRobot();

    @AutoClose
    private final TestRobot finishing = new TestRobot();

    @AutoClose
    private SortieProcess sortie;

    private String[] settings;
    private Client api;

    /** A restart on a busy machine takes longer than the robots would otherwise go on alone. */
    @BeforeEach
    void makeRobotsPatient() {
        Stream.of(busy, stepping, finishing).forEach(robot -> robot.live.behave(Behaviors.stoppingAfter(600_000)));
    }

    private void start() {
        sortie = SortieProcess.start(folder, settings);
        api = sortie.client();
    }

    @ParameterizedTest
    @ValueSource(strings = {"SQLite", "PostgreSQL"})
    void missionsOutliveTheirProcess(String database) {
        settings = database.equals("SQLite")
                ? new String[0]
                : new String[] {"--spring.datasource.url=" + Postgres.shared().newDatabase()};
        start();
        register("busy", "http", busy.serveHttp());
        register("stepping", "http", stepping.serveHttp());
        register("finishing", "grpc", finishing.serveGrpc());
        String running = api.with("Idempotency-Key", "once").submit(ENDLESS_WORK, "robot=busy");
        String queued = api.submit(tree("<Work ms=\"1\"/>"), "robot=busy");
        String paused = api.submit(tree("<Sleep msec=\"900000\"/>"), "");
        api.post("/missions/" + paused + "/pause");
        api.json("PATCH", "/missions/" + paused + "/blackboard", Map.of("note", "kept"))
                .expect(200);
        long missionEvent = firstEventId("/missions/" + paused + "/events");
        long fleetEvent = firstEventId("/events");

        aSecondProcessIsRefused();
        String sleeper = api.submit(tree("<Sleep msec=\"7000\"/>"), "");
        Instant mostlySlept = Instant.now().plusSeconds(5);
        await().until(() -> Instant.now().isAfter(mostlySlept));
        String twoSteps = api.submit(
                tree("<Sequence><Work ms=\"1500\" value=\"done\" result=\"{first}\"/><Dock/></Sequence>"),
                "robot=finishing");
        String manySteps = api.submit(tree("""
                <Sequence><Script code="n := 0"/><Repeat num_cycles="%d">
                  <Sequence><Work ms="5" value="{n}"/><Script code="n += 1"/></Sequence>
                </Repeat></Sequence>""".formatted(STEPS)), "robot=stepping");
        await().atMost(Duration.ofSeconds(30))
                .pollInterval(Duration.ofMillis(1))
                .until(() -> stepping.log.starts().size() > 10
                        && !finishing.log.starts().isEmpty());
        sortie.kill();
        await().until(() -> !finishing.log.isMoving());
        start();
        Instant restarted = Instant.now();

        assertThat(Instant.parse(
                        api.awaitState(sleeper, "SUCCEEDED").get("endedAt").asString()))
                .isBefore(restarted.plusSeconds(4));
        assertThat(api.awaitState(twoSteps, "SUCCEEDED").at("/blackboard/first").asString())
                .isEqualTo("done");
        assertThat(finishing.log.lines())
                .containsExactly("Work STARTED", "Work SUCCEEDED", "Dock STARTED", "Dock SUCCEEDED");
        api.awaitState(manySteps, "SUCCEEDED");
        assertThat(stepping.log.starts())
                .extracting(start -> ((Number) start.inputs().get("value")).intValue())
                .isEqualTo(IntStream.range(0, STEPS).boxed().toList());
        assertThat(api.with("Idempotency-Key", "once")
                        .xml("POST", "/missions?robot=busy", ENDLESS_WORK)
                        .json()
                        .get("id")
                        .asString())
                .isEqualTo(running);
        streamsResume(paused, missionEvent, fleetEvent, Set.of(sleeper, twoSteps, manySteps));

        sortie.stop();
        assertThat(sortie.log()).doesNotContain("ERROR", "database-secret");
        start();
        assertThat(api.mission(paused).get("state").asString()).isEqualTo("PAUSED");
        assertThat(api.mission(queued).get("state").asString()).isEqualTo("QUEUED");
        assertThat(api.mission(running).get("state").asString()).isEqualTo("RUNNING");
        assertThat(busy.log.lines()).containsExactly("Work STARTED");
        api.post("/missions/" + running + "/cancel");
        api.awaitState(queued, "SUCCEEDED");
        assertThat(busy.log.lines()).containsExactly("Work STARTED", "Work CANCELED", "Work STARTED", "Work SUCCEEDED");
    }

    @Test
    void withTheShippedDefaultsARestartFailsNoAction() throws IOException {
        settings = new String[0];
        try (RobotProcess robot = RobotProcess.ofJar(folder, SortieProcess.QUICK_START, "robot --http 0")) {
            start();
            register("amr", "http", robot.url());
            String mission = api.submit(ENDLESS_WORK, "robot=amr");
            await().until(() -> robot.output().contains("Work STARTED"));

            sortie.kill();
            start();
            api.awaitAt("/robots/amr", view -> view.get("link").asString().equals("ONLINE"));

            assertThat(api.mission(mission).get("state").asString()).isEqualTo("RUNNING");
            api.post("/missions/" + mission + "/cancel");
            api.awaitState(mission, "CANCELED");
            assertThat(robot.output())
                    .containsOnlyOnce("Work STARTED")
                    .contains("Work CANCELED")
                    .doesNotContain("FAILED");
        }
    }

    private void register(String id, String adapter, String url) {
        api.json("PUT", "/robots/" + id, Map.of("adapter", adapter, "url", url)).expect(201);
        api.awaitAt("/robots/" + id, robot -> robot.get("link").asString().equals("ONLINE"));
    }

    private long firstEventId(String path) {
        try (Events events = api.events(path)) {
            return events.next().id();
        }
    }

    private void aSecondProcessIsRefused() {
        try (SortieProcess second =
                new SortieProcess(folder, SortieProcess.freePort(), SortieProcess.QUICK_START, Map.of(), settings)) {
            assertThat(second.exitCode()).isNotZero();
            assertThat(second.log())
                    .contains("Another Sortie process is already using")
                    .doesNotContain("database-secret");
        }
    }

    private void streamsResume(String paused, long missionEvent, long fleetEvent, Set<String> succeeded) {
        try (Events events =
                api.with("Last-Event-ID", String.valueOf(missionEvent)).events("/missions/" + paused + "/events")) {
            Events.Event snapshot = events.next();
            assertThat(snapshot.id()).isGreaterThan(missionEvent);
            assertThat(snapshot.data().at("/blackboard/note").asString()).isEqualTo("kept");
        }
        try (Events events =
                api.with("Last-Event-ID", String.valueOf(fleetEvent)).events("/events")) {
            Set<String> unheard = new HashSet<>(succeeded);
            List<Events.Event> heard = events.until(
                    event -> event.data().path("state").asString("").equals("SUCCEEDED")
                            && unheard.remove(event.data().get("id").asString())
                            && unheard.isEmpty());
            assertThat(unheard).isEmpty();
            assertThat(heard).extracting(Events.Event::type).doesNotContain("snapshot");
            assertThat(heard)
                    .extracting(Events.Event::id)
                    .isSorted()
                    .doesNotHaveDuplicates()
                    .allMatch(id -> id > fleetEvent);
        }
    }
}
