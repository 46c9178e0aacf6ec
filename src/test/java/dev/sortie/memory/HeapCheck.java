package dev.sortie.memory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sortie.engine.NodeTypes;
import dev.sortie.engine.Program;
import dev.sortie.engine.Programs;
import dev.sortie.engine.nodes.BuiltInNodes;
import dev.sortie.layout.LifReader;
import dev.sortie.request.JsonBody;
import dev.sortie.script.Values;
import dev.sortie.testing.LargeInputs;
import dev.sortie.tree.Sources;
import dev.sortie.tree.Target;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * Compares what is counted with what the heap really holds, for trees and values of many shapes. It needs a JVM of its
 * own, and exits with 1 if anything takes more than was counted. Arguments: the inputs' share of the limits, and
 * {@code peaks} to compare also while they are being built.
 */
public final class HeapCheck {
    /** With these, a collection leaves nothing dead behind. */
    static final List<String> JVM_OPTIONS =
            List.of("-XX:+UseSerialGC", "-XX:MarkSweepDeadRatio=0", "-XX:TieredStopAtLevel=1", "-Xmx1g");

    private static final NodeTypes TYPES = new NodeTypes(BuiltInNodes.all(), Map.of());

    /** For what the JVM itself allocates meanwhile. */
    private static final int NOISE = 64 << 10;

    private static final int SMALL_TREES = 200;

    private final MemoryBudget budget = new MemoryBudget(8L << 30);
    private final Workers workers = new Workers(budget, 1, new Pace(() -> new Pace.Ticks(0, 0)));
    private final boolean peaks;
    private boolean exceeded;

    private HeapCheck(boolean peaks) {
        this.peaks = peaks;
    }

    public static void main(String[] args) {
        HeapCheck check = new HeapCheck(List.of(args).contains("peaks"));
        LargeInputs warmUp = new LargeInputs(0.01);
        warmUp.trees().values().forEach(tree -> compile(tree.get()));
        warmUp.values().values().forEach(value -> parse(("{\"a\":" + value.get() + "}").getBytes(UTF_8)));
        LifReader.read(warmUp.layout());
        LargeInputs inputs = new LargeInputs(Double.parseDouble(args[0]));
        inputs.trees().forEach((name, tree) -> check.compare(name, tree.get(), HeapCheck::compile, Program::heapBytes));
        inputs.values()
                .forEach((name, value) -> check.compare(
                        name, ("{\"a\":" + value.get() + "}").getBytes(UTF_8), HeapCheck::parse, Values::bytes));
        check.compare("a layout", inputs.layout(), LifReader::read, HeapSize::of);
        check.compare(
                "many small trees",
                SMALL_TREES,
                count -> IntStream.range(0, count)
                        .mapToObj(i -> compile(LargeInputs.file(
                                LargeInputs.each(38, j -> LargeInputs.script("v" + j + " := " + i + " + 1")))))
                        .toList(),
                programs -> programs.stream().mapToLong(Program::heapBytes).sum(),
                false);
        System.exit(check.exceeded ? 1 : 0);
    }

    private static Program compile(String xml) {
        return new Programs(TYPES).check(Sources.of(xml), Target.NO_ROBOT).require();
    }

    private static Object parse(byte[] json) {
        return Values.of(requireNonNull(JsonBody.object(json).get("a")));
    }

    private <I, T> void compare(String name, I input, Function<I, T> build, ToLongFunction<T> estimate) {
        compare(name, input, build, estimate, peaks);
    }

    private <I, T> void compare(
            String name, I input, Function<I, T> build, ToLongFunction<T> estimate, boolean withPeak) {
        long before = live();
        AtomicBoolean done = new AtomicBoolean(!withPeak);
        CompletableFuture<long[]> peak = CompletableFuture.supplyAsync(() -> peak(before, done));
        T built = workers.counted(() -> {
                    T result = build.apply(input);
                    done.set(true);
                    return result;
                })
                .get();
        long[] highest = peak.join();
        long real;
        try {
            real = live() - before;
        } finally {
            Reference.reachabilityFence(input);
        }
        long counted = estimate.applyAsLong(built);
        boolean over = real > counted + NOISE || highest[0] > highest[1] + NOISE;
        exceeded |= over;
        System.out.printf(
                "%-28s keeps %7d KiB of %7d counted%s%s%n",
                name,
                real >> 10,
                counted >> 10,
                withPeak ? "; at most %7d KiB of %7d".formatted(highest[0] >> 10, highest[1] >> 10) : "",
                over ? "  TOO LOW" : "");
    }

    /** The most that was seen on the heap, and the most that was counted. */
    private long[] peak(long before, AtomicBoolean done) {
        long[] highest = new long[2];
        while (!done.get()) {
            highest[0] = Math.max(highest[0], live() - before);
            for (int i = 0; i < 50; i++) {
                highest[1] = Math.max(highest[1], budget.used(MemoryBudget.Use.REQUESTS));
                LockSupport.parkNanos(1_000_000);
            }
        }
        return highest;
    }

    private static long live() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .map(MemoryPoolMXBean::getCollectionUsage)
                .filter(Objects::nonNull)
                .mapToLong(MemoryUsage::getUsed)
                .sum();
    }
}
