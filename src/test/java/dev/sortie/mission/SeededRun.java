package dev.sortie.mission;

import dev.sortie.common.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** One run of a simulation under faults, in which a seed decides every choice. */
abstract class SeededRun {
    private static final long FIRST_SEED = Long.getLong("seed", 1);

    final Random random;

    /** The failures of requests that no fault explains. */
    final List<Throwable> surprises = new ArrayList<>();

    boolean injectsFaults;

    SeededRun(long seed) {
        // Neighbouring seeds would begin alike.
        random = new Random(new SplittableRandom(seed).nextLong());
    }

    /** Runs so many seeds, and counts how often each ending came. A failure names its seed. */
    static <T> Map<T, Long> countEndings(int seeds, LongFunction<List<T>> run) {
        return LongStream.range(FIRST_SEED, FIRST_SEED + seeds)
                .parallel()
                .mapToObj(seed -> {
                    try {
                        return run.apply(seed);
                    } catch (AssertionError | RuntimeException e) {
                        throw new AssertionError("Failed with -Dseed=" + seed + " -Dschedules=1: " + e.getMessage(), e);
                    }
                })
                .flatMap(List::stream)
                .collect(Collectors.groupingBy(ending -> ending, Collectors.counting()));
    }

    /** A refusal or an outage is a fair answer to any request. */
    boolean isExpected(Throwable cause) {
        return cause instanceof Refusal || String.valueOf(cause.getMessage()).startsWith("The store");
    }

    final <T> void watch(CompletableFuture<T> request, Consumer<T> answered) {
        var unused = request.thenAccept(answered).exceptionally(failure -> {
            if (!isExpected(failure.getCause())) {
                surprises.add(failure);
            }
            return null;
        });
    }

    /** Always false while no faults are injected. */
    final boolean chance(double probability) {
        return injectsFaults && random.nextDouble() < probability;
    }

    @SafeVarargs
    final <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
