package dev.sortie.bench;

import static java.util.Objects.requireNonNull;

import dev.sortie.robot.Report;
import dev.sortie.robot.Start;
import dev.sortie.simrobot.LiveRobot;
import dev.sortie.simrobot.RobotObserver;
import dev.sortie.simrobot.SimAdapter;
import dev.sortie.testing.Client;
import dev.sortie.testing.Service;
import dev.sortie.testing.SortieProcess;
import dev.sortie.testing.TestRobot;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.FileUtils;

/**
 * Two delays as a robot sees them, for each adapter: from an action's end to the next start, and from a change of
 * telemetry to the cancel that it causes, with a tick period of 100 ms. The service is the packaged jar, except for
 * {@code sim}, whose robot can only be watched from inside. Argument: samples (500), after as many to warm up.
 */
public final class RobotLatencyBenchmark implements RobotObserver {
    private static final String LONG_WORK = "<Work ms=\"600000\"/>";

    private final BlockingQueue<Long> starts = new LinkedBlockingQueue<>();
    private final BlockingQueue<Long> ends = new LinkedBlockingQueue<>();
    private final BlockingQueue<Long> cancels = new LinkedBlockingQueue<>();
    private final Client api;
    private final String id;
    private final LiveRobot robot;
    private final int samples;

    private RobotLatencyBenchmark(Client api, String id, LiveRobot robot, int samples) {
        this.api = api;
        this.id = id;
        this.robot = robot;
        this.samples = samples;
    }

    public static void main(String[] args) throws Exception {
        int samples = args.length > 0 ? Integer.parseInt(args[0]) : 500;
        try (Service service = new Service()) {
            LiveRobot robot = service.context().getBean(SimAdapter.class).robot("sim-1");
            new RobotLatencyBenchmark(service.client(), "sim-1", robot, samples).run();
        }
        Path folder = Files.createTempDirectory("sortie-bench-");
        int grpcPort = SortieProcess.freePort();
        try (SortieProcess sortie = new SortieProcess(
                        folder, SortieProcess.freePort(), List.of(), Map.of(), "--sortie.grpc.port=" + grpcPort);
                TestRobot http = new TestRobot();
                TestRobot dialed = new TestRobot();
                TestRobot dialing = new TestRobot()) {
            Client api = sortie.awaitReady().client();
            api.json("PUT", "/robots/http", Map.of("adapter", "http", "url", http.serveHttp()))
                    .expect(201);
            api.json("PUT", "/robots/grpc-dial-out", Map.of("adapter", "grpc", "url", dialed.serveGrpc()))
                    .expect(201);
            api.json("PUT", "/robots/grpc-dial-in", Map.of("adapter", "grpc", "token", "bench"))
                    .expect(201);
            dialing.dial("grpc-dial-in", "bench", "127.0.0.1:" + grpcPort, null);
            new RobotLatencyBenchmark(api, "http", http.live, samples).run();
            new RobotLatencyBenchmark(api, "grpc-dial-out", dialed.live, samples).run();
            new RobotLatencyBenchmark(api, "grpc-dial-in", dialing.live, samples).run();
        } finally {
            FileUtils.deleteQuietly(folder.toFile());
        }
    }

    @Override
    public void started(Start start) {
        starts.add(System.nanoTime());
    }

    @Override
    public void ended(Start start, Report.ActionStatus status) {
        ends.add(System.nanoTime());
    }

    @Override
    public void cancelArrived(Start start) {
        cancels.add(System.nanoTime());
    }

    private void run() throws InterruptedException {
        robot.observe(this);
        print("end to next start", endToStart());
        print("telemetry to cancel", telemetryToCancel());
    }

    private long[] endToStart() throws InterruptedException {
        long[] delays = new long[2 * samples];
        String mission = api.submit(
                Client.tree("<Repeat num_cycles=\"" + (delays.length + 1) + "\"><Work ms=\"10\"/></Repeat>"),
                "robot=" + id);
        next(starts);
        for (int i = 0; i < delays.length; i++) {
            delays[i] = next(starts) - next(ends);
        }
        api.awaitState(mission, "SUCCEEDED");
        return delays;
    }

    private long[] telemetryToCancel() throws InterruptedException {
        long[] delays = new long[2 * samples];
        String mission = api.submit(
                Client.tree("<WhileDoElse><PathClear/>" + LONG_WORK + LONG_WORK + "</WhileDoElse>"),
                "tickPeriodMs=100&robot=" + id);
        Random pauses = new Random(1);
        for (int i = 0; i < delays.length; i++) {
            next(starts);
            // The changes fall anywhere in the tick period.
            TimeUnit.MILLISECONDS.sleep(10 + pauses.nextInt(i < samples ? 10 : 100));
            long changed = System.nanoTime();
            robot.sense("PathClear", i % 2 == 1);
            delays[i] = next(cancels) - changed;
        }
        api.post("/missions/" + mission + "/cancel");
        api.awaitState(mission, "CANCELED");
        return delays;
    }

    private void print(String what, long[] delays) {
        long[] warm = Arrays.stream(delays).skip(samples).sorted().toArray();
        System.out.printf(
                "%-14s %-20s median %6.2f ms   p99 %6.2f ms%n",
                id, what, warm[samples / 2] / 1e6, warm[(int) Math.ceil(samples * 0.99) - 1] / 1e6);
    }

    private static long next(BlockingQueue<Long> times) throws InterruptedException {
        return requireNonNull(times.poll(30, TimeUnit.SECONDS), "the robot waited in vain");
    }
}
