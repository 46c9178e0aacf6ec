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
import dev.sortie.simrobot.server.Listening;
import dev.sortie.testing.Client;
import dev.sortie.testing.SortieProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;

/**
 * The time from the end of a robot's order until the start of its next has reached it, with ten orders waiting for each
 * robot. The service is the packaged jar, and the robots run in this process and speak gRPC. Arguments: robots (1000),
 * seconds to measure (20), and {@code alike} or {@code distinct}, where no two orders' scripts read the same values.
 */
public final class PoolBenchmark {
    private static final String TREE = Client.tree("<Work ms='{ms}'/>");
    private static final int KINDS = 4;
    private static final int MEAN_ORDER_MILLIS = 10_000;
    private static final int WARM_UP_SECONDS = 60;
    private static final int CLIENTS = 16;

    private PoolBenchmark() {}

    public static void main(String[] args) throws Exception {
        int count = args.length > 0 ? Integer.parseInt(args[0]) : 1000;
        int seconds = args.length > 1 ? Integer.parseInt(args[1]) : 20;
        boolean distinct = args.length > 2 && args[2].equals("distinct");
        Queue<Long> gaps = new ConcurrentLinkedQueue<>();
        Semaphore taken = new Semaphore(0);
        Loop loop = new Loop(Time.system());
        Map<String, LiveRobot> robots = new ConcurrentHashMap<>();
        Path folder = Files.createTempDirectory("sortie-bench-");
        LoopThread thread = new LoopThread(loop, "robots");
        ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
        try (GrpcRobotServer grpc = new GrpcRobotServer(
                        Listening.onLoopback(),
                        id -> robots.computeIfAbsent(
                                id, unused -> new LiveRobot(loop, Behavior.DEFAULT, observer(gaps, taken))));
                SortieProcess sortie = new SortieProcess(
                        folder, SortieProcess.freePort(), List.of(), Map.of(), "--sortie.simulated-robots=0")) {
            Client api = sortie.awaitReady().client();
            AtomicInteger numbers = new AtomicInteger();
            Runnable order = () -> submit(api, numbers.getAndIncrement(), distinct);
            clients.invokeAll(Collections.nCopies(10 * count, Executors.callable(order)));
            // Each order that a robot takes is replaced.
            for (int i = 0; i < CLIENTS / 4; i++) {
                clients.execute(() -> {
                    while (!clients.isShutdown()) {
                        taken.acquireUninterruptibly();
                        order.run();
                    }
                });
            }
            clients.invokeAll(IntStream.range(0, count)
                    .mapToObj(i -> Executors.callable(() -> register(api, i, grpc.port())))
                    .toList());
            TimeUnit.SECONDS.sleep(WARM_UP_SECONDS);
            Samples before = Samples.of(sortie);
            gaps.clear();
            TimeUnit.SECONDS.sleep(seconds);
            double[] millis =
                    gaps.stream().mapToDouble(nanos -> nanos / 1e6).sorted().toArray();
            Samples after = Samples.of(sortie);
            System.out.printf(
                    "%d robots, %.0f orders waiting, %d taken: the next start after %.1f ms at the median, %.1f ms at p99, %.1f ms at most; %.2f ms of CPU an order%n",
                    count,
                    after.values().get("sortie_pool_waiting"),
                    millis.length,
                    millis[millis.length / 2],
                    millis[millis.length * 99 / 100],
                    millis[millis.length - 1],
                    1000 * after.since(before, Samples.CPU) / millis.length);
            after.printSince(before);
        } finally {
            clients.shutdownNow();
            thread.close();
            FileUtils.deleteQuietly(folder.toFile());
        }
        System.exit(0);
    }

    private static void register(Client api, int number, int port) {
        api.json(
                        "PUT",
                        "/robots/r" + number,
                        Map.of(
                                "adapter",
                                "grpc",
                                "url",
                                "grpc://127.0.0.1:" + port,
                                "labels",
                                Map.of("kind", "k" + number % KINDS)))
                .expect(201);
    }

    private static void submit(Client api, int number, boolean distinct) {
        Random random = new Random(number * 7919L);
        Map<String, Object> order = Map.of(
                "tree", TREE,
                "priority", random.nextInt(3),
                "pool",
                        Map.of(
                                "labels",
                                Map.of("kind", "k" + number % KINDS),
                                "when",
                                "robot.battery > needs",
                                "prefer",
                                "robot.battery"),
                "blackboard",
                        Map.of(
                                "ms",
                                random.nextInt(2 * MEAN_ORDER_MILLIS),
                                "needs",
                                distinct ? random.nextDouble(30) : 30));
        await().pollDelay(Duration.ZERO)
                .pollInSameThread()
                .until(() -> api.json("POST", "/missions", order).status() == 201);
    }

    private static RobotObserver observer(Queue<Long> gaps, Semaphore taken) {
        return new RobotObserver() {
            private long endedAt;

            @Override
            public void started(Start start) {
                if (endedAt != 0) {
                    gaps.add(System.nanoTime() - endedAt);
                }
                taken.release();
            }

            @Override
            public void ended(Start start, Report.ActionStatus status) {
                endedAt = System.nanoTime();
            }
        };
    }
}
