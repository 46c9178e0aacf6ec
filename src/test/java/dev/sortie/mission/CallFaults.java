package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.model.Submission;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The calls of a {@link FaultSchedule}. Each node has a path of its own and runs once, so a path that arrives twice is
 * a call that was repeated.
 */
final class CallFaults {
    private final World world;
    private final Random random;
    private final ProcessFaults process;
    private final Map<String, ModelServices.Arrival> firstByPath = new HashMap<>();
    private final List<String> repeats = new ArrayList<>();
    private int paths;

    CallFaults(World world, Random random, ProcessFaults process) {
        this.world = world;
        this.random = random;
        this.process = process;
        world.services.maxCalls = random.nextInt(1, 4);
        world.services.answerMillis = () -> random.nextLong(random.nextInt(10) == 0 ? 15_000 : 2500);
        world.services.status = () -> random.nextInt(10) == 0 ? 503 : 200;
        world.services.whenArrived = this::arrived;
    }

    /** Most calls may fail without ending the mission, so that it goes on to make more. */
    Submission mission() {
        String work = IntStream.range(0, 5).mapToObj(step -> step()).collect(Collectors.joining());
        return World.mission(
                "<Finally><Sequence>" + work + "</Sequence><ForceSuccess>" + call() + "</ForceSuccess></Finally>",
                random.nextBoolean() ? World.ROBOT : null,
                random.nextInt(3),
                random.nextBoolean(),
                null,
                null);
    }

    void check() {
        assertThat(repeats)
                .as("a call that is not idempotent is never sent twice, nor any under two keys")
                .isEmpty();
        world.instance
                .directory
                .all()
                .forEach(service -> assertThat(
                                service.slots().taken() + service.slots().waiting())
                        .as("every slot is given back")
                        .isZero());
    }

    private String step() {
        return "<ForceSuccess>"
                + switch (random.nextInt(4)) {
                    case 0 -> "<ParallelAll>" + call() + call() + "</ParallelAll>";
                    case 1 -> "<Timeout msec='" + random.nextInt(1, 2000) + "'>" + call() + "</Timeout>";
                    case 2 -> "<Restartable>" + call("wms", "POST") + "</Restartable>";
                    default -> call();
                }
                + "</ForceSuccess>";
    }

    private String call() {
        return call(random.nextInt(3) == 0 ? "doors" : "wms", random.nextInt(4) == 0 ? "PUT" : "POST");
    }

    private String call(String service, String method) {
        return "<HttpRequest service='%s' method='%s' path='/%d'/>".formatted(service, method, paths++);
    }

    private void arrived(ModelServices.Arrival call) {
        ModelServices.Arrival first = firstByPath.putIfAbsent(call.target(), call);
        boolean idempotent = call.service().equals("doors") || call.method().equals("PUT");
        // A restore takes missions back, and the operator who resumes them accepts the repeats.
        if (first != null
                && !process.hasRestored()
                && !(idempotent && first.key().equals(call.key()))) {
            repeats.add(first + " and " + call);
        }
    }
}
