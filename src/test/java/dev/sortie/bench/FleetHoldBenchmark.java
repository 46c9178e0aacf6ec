package dev.sortie.bench;

import static org.awaitility.Awaitility.await;

import dev.sortie.executor.Loop;
import dev.sortie.executor.LoopThread;
import dev.sortie.executor.Time;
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
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.apache.commons.io.FileUtils;

/**
 * The time from sending {@code POST /fleet/hold} until the cancel has reached each working robot. The service is the
 * packaged jar, and the robots run in this process. Arguments: grpc or http, robots (1000), and rounds (5).
 */
public final class FleetHoldBenchmark {
    private static final String TREE = Client.tree("<Work ms='100000000'/>");

    private FleetHoldBenchmark() {}

    public static void main(String[] args) throws Exception {
        String adapter = args.length > 0 ? args[0] : "grpc";
        int count = args.length > 1 ? Integer.parseInt(args[1]) : 1000;
        int rounds = args.length > 2 ? Integer.parseInt(args[2]) : 5;
        AtomicInteger working = new AtomicInteger();
        Queue<Long> arrivals = new ConcurrentLinkedQueue<>();
        RobotObserver observer = new RobotObserver() {
            @Override
            public void started(Start start) {
                working.incrementAndGet();
            }

            @Override
            public void cancelArrived(Start start) {
                arrivals.add(System.nanoTime());
                working.decrementAndGet();
            }
        };
        Loop loop = new Loop(Time.system());
        Map<String, LiveRobot> robots = new ConcurrentHashMap<>();
        Function<String, LiveRobot> robot =
                id -> robots.computeIfAbsent(id, unused -> new LiveRobot(loop, Behavior.DEFAULT, observer));
        Path folder = Files.createTempDirectory("sortie-bench-");
        LoopThread thread = new LoopThread(loop, "robots");
        try (HttpRobotServer http = new HttpRobotServer(Listening.onLoopback(), robot);
                GrpcRobotServer grpc = new GrpcRobotServer(Listening.onLoopback(), robot);
                SortieProcess sortie = new SortieProcess(
                        folder, SortieProcess.freePort(), List.of(), Map.of(), "--sortie.simulated-robots=0")) {
            Client api = sortie.awaitReady().client();
            for (int i = 0; i < count; i++) {
                String url = adapter.equals("http")
                        ? "http://127.0.0.1:" + http.port() + "/r" + i
                        : "grpc://127.0.0.1:" + grpc.port();
                api.json("PUT", "/robots/r" + i, Map.of("adapter", adapter, "url", url))
                        .expect(201);
                api.submit(TREE, "robot=r" + i);
            }
            for (int round = 1; round <= rounds; round++) {
                await().atMost(Duration.ofMinutes(1)).until(() -> working.get() == count);
                TimeUnit.SECONDS.sleep(3);
                arrivals.clear();
                long sent = System.nanoTime();
                api.post("/fleet/hold").expect(200);
                long answered = System.nanoTime();
                await().until(() -> arrivals.size() >= count);
                long[] millis = arrivals.stream()
                        .mapToLong(at -> (at - sent) / 1_000_000)
                        .sorted()
                        .toArray();
                System.out.printf(
                        "round %d: half of the cancels had arrived after %d ms, all after %d ms; stored after %d ms%n",
                        round, millis[count / 2], millis[count - 1], (answered - sent) / 1_000_000);
                TimeUnit.SECONDS.sleep(1);
                api.post("/fleet/resume").expect(200);
            }
        } finally {
            thread.close();
            FileUtils.deleteQuietly(folder.toFile());
        }
        System.exit(0);
    }
}
