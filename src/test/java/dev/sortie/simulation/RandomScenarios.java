package dev.sortie.simulation;

import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Seeded random worlds for {@link RandomTrees}: how actions end, when conditions change, and what is written. */
public final class RandomScenarios {
    public static final List<String> ACTIONS = List.of("Drive", "Lift", "Scan");
    public static final List<String> CONDITIONS = List.of("Clear", "Charged");

    private static final int PERIOD_MS = 10;

    private RandomScenarios() {}

    /** A world that changes during the first {@code busyTicks} of a run and then stays as it is. */
    public static Scenario of(long seed, int busyTicks, long maxTicks, boolean skipUnchanged, boolean trace) {
        RandomGenerator random = new SplittableRandom(seed);
        int end = busyTicks * PERIOD_MS;
        int changes = busyTicks / 15;
        Map<String, List<Scenario.ActionRun>> actions = new TreeMap<>();
        for (String action : ACTIONS) {
            actions.put(action, Stream.generate(() -> run(random)).limit(5).toList());
        }
        Map<String, List<Scenario.Change>> conditions = new TreeMap<>();
        for (String condition : CONDITIONS) {
            conditions.put(
                    condition,
                    IntStream.concat(
                                    IntStream.of(0),
                                    random.ints(changes, 1, end).sorted())
                            .mapToObj(at -> new Scenario.Change(at, random.nextInt(3) > 0))
                            .toList());
        }
        List<Scenario.Write> writes = random.ints(changes, 1, end)
                .sorted()
                .mapToObj(at -> write(random, at))
                .toList();
        return new Scenario(
                Map.of(),
                PERIOD_MS,
                maxTicks,
                actions,
                conditions,
                writes,
                List.of(),
                skipUnchanged,
                trace,
                List.of(),
                Scenario.Interventions.NONE);
    }

    private static Scenario.ActionRun run(RandomGenerator random) {
        long millis = random.nextInt(5) == 0 ? 0 : random.nextInt(1, 120);
        return new Scenario.ActionRun(
                millis, random.nextInt(4) > 0, Map.of("result", (double) random.nextInt(3)), "", 0);
    }

    private static Scenario.Write write(RandomGenerator random, long at) {
        int choice = random.nextInt(3);
        return random.nextInt(3) == 0
                ? new Scenario.Write(at, "mode", RandomTrees.MODES.get(choice))
                : new Scenario.Write(at, RandomTrees.NUMBERS.get(choice), (double) random.nextInt(3));
    }
}
