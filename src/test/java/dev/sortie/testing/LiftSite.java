package dev.sortie.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.sortie.executor.Loop;
import dev.sortie.executor.LoopThread;
import dev.sortie.executor.Time;
import dev.sortie.robot.Report;
import dev.sortie.robot.Start;
import dev.sortie.script.Values;
import dev.sortie.simrobot.Behavior;
import dev.sortie.simrobot.LiveRobot;
import dev.sortie.simrobot.RobotObserver;
import dev.sortie.simrobot.server.GrpcRobotServer;
import dev.sortie.simrobot.server.HttpRobotServer;
import dev.sortie.simrobot.server.Listening;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.commons.lang3.StringUtils;
import tools.jackson.databind.JsonNode;

/** Robots of two kinds, a lift and a door service outside Sortie, which note what orders really do there. */
public final class LiftSite implements AutoCloseable {
    /** Its steps have the values 1 to 5, and 2 to 4 are in the lift. */
    private static final String TREE = Client.tree("""
            <Sequence>
              <Work ms="30" value="1"/>
              <HttpRequest service="doors" method="POST" path="/open/{order}"/>
              <WithResource name="lift">
                <Finally>
                  <Sequence><Work ms="5" value="2"/><Work ms="20" value="3"/></Sequence>
                  <Work ms="5" value="4"/>
                </Finally>
              </WithResource>
              <Work ms="30" value="5"/>
            </Sequence>
            """);

    private static final List<Integer> ALL_STEPS = List.of(1, 2, 3, 4, 5);

    private record Step(String robot, int number) {}

    private final Loop loop = new Loop(Time.system());
    private final LoopThread thread = new LoopThread(loop, "lift-site");
    private final Map<String, LiveRobot> robots = new ConcurrentHashMap<>();
    private final HttpRobotServer http = new HttpRobotServer(Listening.onLoopback(), robots::get);
    private final GrpcRobotServer grpc = new GrpcRobotServer(Listening.onLoopback(), robots::get);
    private final HttpServer doors = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final Map<String, Set<String>> doorKeysByOrder = new ConcurrentHashMap<>();
    private final Map<String, List<Step>> stepsByMission = new ConcurrentHashMap<>();
    private final Set<String> inTheLift = ConcurrentHashMap.newKeySet();
    private final List<String> faults = new CopyOnWriteArrayList<>();

    public LiftSite() throws IOException {
        doors.createContext("/open/", call -> {
            doorKeysByOrder
                    .computeIfAbsent(
                            StringUtils.substringAfterLast(call.getRequestURI().getPath(), "/"),
                            order -> ConcurrentHashMap.newKeySet())
                    .add(call.getRequestHeaders().getFirst("Idempotency-Key"));
            call.sendResponseHeaders(204, -1);
            call.close();
        });
        doors.start();
    }

    /** As options of the JVM. */
    public List<String> settings() {
        return List.of(
                "-Dsortie.services.doors.url=http://127.0.0.1:"
                        + doors.getAddress().getPort(),
                "-Dsortie.services.doors.idempotent=true");
    }

    public void register(Client api) {
        api.json("PUT", "/resources/lift", Map.of("capacity", 1)).expect(201);
        for (int number = 0; number < 8; number++) {
            String id = kind(number) + "-" + number;
            robots.put(id, new LiveRobot(loop, Behavior.DEFAULT, observer(id)));
            String url = number < 4 ? "http://127.0.0.1:" + http.port() + "/" + id : "grpc://127.0.0.1:" + grpc.port();
            api.json(
                            "PUT",
                            "/robots/" + id,
                            Map.of("adapter", url.substring(0, 4), "url", url, "labels", Map.of("kind", kind(number))))
                    .expect(201);
        }
    }

    public static Map<String, Object> order(int number, int priority) {
        return Map.of(
                "tree",
                TREE,
                "pool",
                Map.of("labels", Map.of("kind", kind(number))),
                "priority",
                priority,
                "blackboard",
                Map.of("order", number));
    }

    public int begun() {
        return stepsByMission.size();
    }

    public boolean hasBegun(String mission) {
        return stepsByMission.containsKey(mission);
    }

    /** One robot of the right kind has begun each step once, or of a cancelled order the first few and the way out. */
    public void check(int number, JsonNode mission) {
        List<Step> steps = stepsByMission.getOrDefault(mission.get("id").asString(), List.of());
        List<Integer> numbers = steps.stream().map(Step::number).toList();
        Set<String> doorKeys = doorKeysByOrder.getOrDefault(String.valueOf(number), Set.of());
        assertThat(faults).isEmpty();
        assertThat(mission.get("error").isNull()).as("%s", mission).isTrue();
        assertThat(steps)
                .allMatch(step -> step.robot().equals(mission.get("robot").asString())
                        && step.robot().startsWith(kind(number)));
        if (mission.get("state").asString().equals("SUCCEEDED")) {
            assertThat(numbers).as("%s", mission).isEqualTo(ALL_STEPS);
            assertThat(doorKeys).hasSize(1);
        } else {
            assertThat(numbers).as("%s", mission).isSorted().doesNotHaveDuplicates();
            assertThat(!numbers.contains(2) || numbers.contains(4))
                    .as("it has left the lift: %s", numbers)
                    .isTrue();
            assertThat(doorKeys).hasSizeLessThan(2);
        }
    }

    @Override
    public void close() {
        doors.stop(0);
        http.close();
        grpc.close();
        thread.close();
    }

    private static String kind(int number) {
        return number % 2 == 0 ? "tug" : "cart";
    }

    private RobotObserver observer(String robot) {
        return new RobotObserver() {
            @Override
            public void started(Start start) {
                int step = (int) Values.number(start.inputs().get("value"));
                stepsByMission
                        .computeIfAbsent(start.missionId(), mission -> new CopyOnWriteArrayList<>())
                        .add(new Step(robot, step));
                if (step >= 2 && step <= 4 && inTheLift.add(robot) && inTheLift.size() > 1) {
                    faults.add(inTheLift + " are in the lift at " + start);
                }
            }

            @Override
            public void ended(Start start, Report.ActionStatus status) {
                if (Values.number(start.inputs().get("value")) == 4 && status.state() == Report.ActionState.SUCCEEDED) {
                    inTheLift.remove(robot);
                }
            }
        };
    }
}
