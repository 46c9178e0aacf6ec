package dev.sortie.mission;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Random trees of the nodes that deal with interruptions, which keep their own account of their clean-ups. The entry
 * {@code fN} is 1 from the beginning of the N-th Finally's work to the end of its clean-up, and {@code bad} is set by
 * one that runs twice or before a clean-up further in. Each action is sent the entries that must be 0 when it starts.
 */
final class InterruptibleTrees {
    static final int FINALLYS = 4;

    private final RandomGenerator random;
    private final Deque<Integer> around = new ArrayDeque<>();
    private int count;
    private int protections;

    private InterruptibleTrees(RandomGenerator random) {
        this.random = random;
    }

    static String nodes(RandomGenerator random) {
        return "<Sequence><Script code='bad := 0; f0 := 0; f1 := 0; f2 := 0; f3 := 0'/>"
                + new InterruptibleTrees(random).node(4) + "</Sequence>";
    }

    private String node(int depth) {
        return switch (depth == 0 ? 0 : random.nextInt(depth > 2 ? 1 : 0, 13)) {
            case 0 ->
                "<Drive" + ports(IntStream.range(0, FINALLYS).filter(other -> !around.contains(other)))
                        + (protections > 0 ? " protected='1'" : "") + "/>";
            case 1, 2 -> "<Sequence>" + node(depth - 1) + node(depth - 1) + "</Sequence>";
            case 3 -> "<Restartable>" + node(depth - 1) + "</Restartable>";
            case 4 -> uninterruptible(depth);
            case 5 -> "<Timeout msec='" + random.nextInt(1, 1500) + "'>" + node(depth - 1) + "</Timeout>";
            case 6 -> "<RetryUntilSuccessful num_attempts='2'>" + node(depth - 1) + "</RetryUntilSuccessful>";
            case 7 ->
                "<ReactiveFallback><ReactiveSequence><PathClear/>" + node(depth - 1)
                        + "</ReactiveSequence><ReactiveSequence><Inverter><PathClear/></Inverter>" + node(depth - 1)
                        + "</ReactiveSequence></ReactiveFallback>";
            case 8 -> "<RestartOnChange entry='{robot.Charged}'>" + node(depth - 1) + "</RestartOnChange>";
            default -> count < FINALLYS ? withCleanup(depth) : node(depth - 1);
        };
    }

    private String uninterruptible(int depth) {
        protections++;
        String child = node(depth - 1);
        protections--;
        return "<Uninterruptible>" + child + "</Uninterruptible>";
    }

    private String withCleanup(int depth) {
        int own = count++;
        around.push(own);
        String work = node(depth - 1);
        around.pop();
        String inner = IntStream.range(own + 1, count)
                .mapToObj(below -> " + f" + below)
                .collect(Collectors.joining());
        String done = "<Script code='f%d := 0'/>".formatted(own);
        return "<Finally><Sequence><Script code='bad += f%d; f%d := 1'/>%s</Sequence>".formatted(own, own, work)
                + "<Sequence><Script code='bad += 1 - f%d%s'/><Fallback><Lift cleanup='1'%s/>"
                        .formatted(own, inner, ports(IntStream.range(own + 1, count)))
                + "<ForceFailure>" + done + "</ForceFailure></Fallback>" + done + "</Sequence></Finally>";
    }

    private static String ports(IntStream closed) {
        return closed.mapToObj(other -> " closed%d='{f%d}'".formatted(other, other))
                .collect(Collectors.joining());
    }
}
