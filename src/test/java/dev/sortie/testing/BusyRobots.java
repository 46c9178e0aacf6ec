package dev.sortie.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.executor.Loop;
import dev.sortie.executor.LoopThread;
import dev.sortie.executor.Time;
import dev.sortie.robot.Report;
import dev.sortie.robot.RobotSpec;
import dev.sortie.robot.Start;
import dev.sortie.script.Values;
import dev.sortie.simrobot.Behavior;
import dev.sortie.simrobot.LiveRobot;
import dev.sortie.simrobot.RobotObserver;
import dev.sortie.simrobot.server.GrpcRobotDialer;
import dev.sortie.simrobot.server.GrpcRobotServer;
import dev.sortie.simrobot.server.HttpRobotServer;
import dev.sortie.simrobot.server.Listening;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/**
 * Robots over HTTP, gRPC and gRPC dialing in. Each has an endless mission of numbered steps beside one endless action,
 * so that a step that is lost or done twice, and an action that is cancelled or started again, all show on the robot.
 */
public final class BusyRobots implements AutoCloseable {
    private static final String TOKEN = "robot-token";
    private static final String TREE = Client.tree("""
            <Parallel>
              <Work ms="100000000" value="0"/>
              <Repeat num_cycles="-1">
                <Sequence><Script code="step += 1"/><Work ms="{ms}" value="{step}"/></Sequence>
              </Repeat>
            </Parallel>
            """);

    private final Loop loop = new Loop(Time.system());
    private final LoopThread thread = new LoopThread(loop, "busy-robots");
    private final Map<String, Robot> robots = new ConcurrentSkipListMap<>();
    private final HttpRobotServer http = new HttpRobotServer(Listening.onLoopback(), id -> robots.get(id).live);
    private final GrpcRobotServer grpc = new GrpcRobotServer(Listening.onLoopback(), id -> robots.get(id).live);
    private final List<GrpcRobotDialer> dialers = new ArrayList<>();
    private final List<String> faults = new CopyOnWriteArrayList<>();

    private final class Robot implements RobotObserver {
        // The shipped patience must outlast a takeover.
        final LiveRobot live = new LiveRobot(loop, Behavior.DEFAULT, this);
        final String id;
        final AtomicLong longestHold = new AtomicLong();
        volatile String mission;
        final AtomicLong starts = new AtomicLong();
        volatile long idleSince;
        long epoch;

        Robot(String id) {
            this.id = id;
        }

        @Override
        public void started(Start start) {
            long step = starts.getAndIncrement();
            if (Values.number(start.inputs().get("value")) != (double) step || start.epoch() < epoch) {
                faults.add(id + " expected step " + step + " from epoch " + epoch + " on, and got " + start);
            }
            if (step > 1) {
                longestHold.accumulateAndGet(System.nanoTime() - idleSince, Math::max);
            }
            epoch = start.epoch();
        }

        @Override
        public void ended(Start start, Report.ActionStatus status) {
            idleSince = System.nanoTime();
            if (status.state() != Report.ActionState.SUCCEEDED) {
                faults.add(id + " ended " + start + " as " + status);
            }
        }
    }

    /** Registers the robots and starts their missions, through all replicas in turn. */
    public void start(Replicas replicas, int count, int stepMillis) {
        for (int number = 0; number < count; number++) {
            Robot robot = new Robot("amr-" + number);
            robots.put(robot.id, robot);
            replicas.get(number / 3 % 3)
                    .client()
                    .json("PUT", "/robots/" + robot.id, connect(robot, number % 3, replicas.grpcUrl()))
                    .expect(201);
        }
        int turn = 0;
        for (Robot robot : robots.values()) {
            Map<String, Object> request =
                    Map.of("tree", TREE, "robot", robot.id, "blackboard", Map.of("step", 0, "ms", stepMillis));
            robot.mission = replicas.get(turn++ % 3)
                    .client()
                    .json("POST", "/missions", request)
                    .expect(201)
                    .get("id")
                    .asString();
        }
        awaitProgress();
    }

    public List<String> ids() {
        return List.copyOf(robots.keySet());
    }

    public List<String> missions() {
        return robots.values().stream().map(robot -> robot.mission).toList();
    }

    /** Waits until every robot has begun two more steps, and fails if any has done what it should not. */
    public void awaitProgress() {
        Map<Robot, Long> before =
                robots.values().stream().collect(Collectors.toMap(robot -> robot, robot -> robot.starts.get()));
        await().atMost(Replicas.PATIENCE)
                .failFast(() -> assertThat(faults).isEmpty())
                .untilAsserted(() -> assertThat(robots.values().stream()
                                .filter(robot -> robot.starts.get() < before.get(robot) + 2)
                                .map(robot -> robot.id))
                        .as("robots that stand still")
                        .isEmpty());
        assertThat(faults).isEmpty();
    }

    /** The longest that a robot waited for its next step, since this was last asked. */
    public Duration takeLongestHold() {
        return Duration.ofNanos(robots.values().stream()
                .mapToLong(robot -> robot.longestHold.getAndSet(0))
                .max()
                .orElseThrow());
    }

    @Override
    public void close() {
        dialers.forEach(GrpcRobotDialer::close);
        http.close();
        grpc.close();
        thread.close();
    }

    private Map<String, String> connect(Robot robot, int way, String dialInUrl) {
        if (way == 0) {
            return Map.of("adapter", "http", "url", "http://127.0.0.1:" + http.port() + "/" + robot.id);
        }
        if (way == 1) {
            return Map.of("adapter", "grpc", "url", "grpc://127.0.0.1:" + grpc.port());
        }
        dialers.add(new GrpcRobotDialer(
                new RobotSpec(robot.id, "grpc", dialInUrl, TOKEN, null, Map.of()), robot.live, reason -> {}));
        return Map.of("adapter", "grpc", "token", TOKEN);
    }
}
