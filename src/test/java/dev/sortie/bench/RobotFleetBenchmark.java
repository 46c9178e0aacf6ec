package dev.sortie.bench;

import static org.awaitility.Awaitility.await;

import dev.sortie.executor.Loop;
import dev.sortie.executor.LoopThread;
import dev.sortie.executor.Time;
import dev.sortie.robot.Report;
import dev.sortie.robot.Start;
import dev.sortie.simrobot.Behavior;
import dev.sortie.simrobot.LiveRobot;
import dev.sortie.simrobot.RobotObserver;
import dev.sortie.simrobot.server.GrpcRobotServer;
import dev.sortie.simrobot.server.HttpRobotServer;
import dev.sortie.simrobot.server.Listening;
import dev.sortie.testing.Client;
import dev.sortie.testing.SortieProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import tools.jackson.databind.JsonNode;

/**
 * What working robots cost. Each reports ten times a second to a guard, and repeats an action of two seconds. Over HTTP the
 * service is then restarted, to see how long they hear nothing. It is the packaged jar, and the robots run in this process.
 * Arguments: {@code http} or {@code grpc}, robots (1000), and seconds (30).
 */
public final class RobotFleetBenchmark {
    private static final int REPORT_MILLIS = 100;
    private static final String TREE = Client.tree("""
            <ReactiveSequence>
              <ScriptCondition code="robot.odometer &gt;= 0"/>
              <Repeat num_cycles="-1"><Work ms="2000"/></Repeat>
            </ReactiveSequence>""");

    private final Loop loop = new Loop(Time.system());
    private final Map<String, Robot> robots = new ConcurrentHashMap<>();
    private final Queue<Long> waits = new ConcurrentLinkedQueue<>();
    private final AtomicLong longestSilence = new AtomicLong();

    private final class Robot implements RobotObserver {
        final LiveRobot live = new LiveRobot(loop, Behavior.DEFAULT, this);
        volatile long heardAt = System.nanoTime();
        long endedAt;

        void report() {
            live.sense("odometer", loop.now() / 1000.0);
            loop.after(REPORT_MILLIS, this::report);
        }

        @Override
        public void started(Start start) {
            if (endedAt != 0) {
                waits.add(System.nanoTime() - endedAt);
            }
        }

        @Override
        public void ended(Start start, Report.ActionStatus status) {
            endedAt = System.nanoTime();
        }
    }

    private RobotFleetBenchmark() {}

    public static void main(String[] args) throws Exception {
        Path folder = Files.createTempDirectory("sortie-bench-");
        try {
            new RobotFleetBenchmark()
                    .run(
                            folder,
                            args.length > 0 ? args[0] : "http",
                            args.length > 1 ? Integer.parseInt(args[1]) : 1000,
                            args.length > 2 ? Integer.parseInt(args[2]) : 30);
        } finally {
            FileUtils.deleteQuietly(folder.toFile());
        }
        System.exit(0);
    }

    /** Warms up for as long as it then measures, and runs {@code begins} in between. */
    static void measure(SortieProcess sortie, int seconds, Runnable begins) throws InterruptedException {
        TimeUnit.SECONDS.sleep(seconds);
        Samples before = Samples.of(sortie);
        int lost = StringUtils.countMatches(sortie.log(), "is offline");
        begins.run();
        TimeUnit.SECONDS.sleep(seconds);
        Samples.of(sortie).printSince(before);
        System.out.printf("%d lost links%n", StringUtils.countMatches(sortie.log(), "is offline") - lost);
        JsonNode failed =
                sortie.client().get("/missions?state=FAILED&limit=3").json().get("items");
        if (!failed.isEmpty()) {
            throw new IllegalStateException("The figures do not count, since missions failed: " + failed);
        }
    }

    private void run(Path folder, String adapter, int count, int seconds) throws InterruptedException {
        LoopThread thread = new LoopThread(loop, "robots");
        try (thread;
                HttpRobotServer http = new HttpRobotServer(Listening.onLoopback(), this::addressed);
                GrpcRobotServer grpc = new GrpcRobotServer(Listening.onLoopback(), this::addressed);
                SortieProcess sortie = start(folder)) {
            Client api = sortie.client();
            for (int i = 0; i < count; i++) {
                String id = "r" + i;
                Robot robot = new Robot();
                robots.put(id, robot);
                loop.execute(robot::report);
                String url =
                        adapter + "://127.0.0.1:" + (adapter.equals("http") ? http.port() + "/" + id : grpc.port());
                api.json("PUT", "/robots/" + id, Map.of("adapter", adapter, "url", url))
                        .expect(201);
            }
            awaitOnline(sortie);
            robots.keySet().forEach(id -> api.submit(TREE, "robot=" + id));
            measure(sortie, seconds, waits::clear);
            double[] millis =
                    waits.stream().mapToDouble(nanos -> nanos / 1e6).sorted().toArray();
            System.out.printf(
                    "The next start after %.1f ms at the median, %.1f ms at p99%n",
                    millis[millis.length / 2], millis[millis.length * 99 / 100]);
            if (adapter.equals("http")) {
                longestSilence.set(0);
                sortie.stop();
                try (SortieProcess next = start(folder)) {
                    awaitOnline(next);
                    System.out.printf("In a restart a robot heard nothing for %.1f s%n", longestSilence.get() / 1e9);
                }
            }
        }
    }

    private static SortieProcess start(Path folder) {
        return new SortieProcess(folder, SortieProcess.freePort(), List.of(), Map.of(), "--sortie.simulated-robots=0")
                .awaitReady();
    }

    private void awaitOnline(SortieProcess sortie) {
        await().atMost(Duration.ofMinutes(5))
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> sortie.client().metric("sortie_robots{link=\"ONLINE\"}") == robots.size());
    }

    /** The HTTP server asks this at each request. */
    private LiveRobot addressed(String id) {
        Robot robot = robots.get(id);
        long now = System.nanoTime();
        longestSilence.accumulateAndGet(now - robot.heardAt, Math::max);
        robot.heardAt = now;
        return robot.live;
    }
}
