package dev.sortie.executor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TimerTest {
    @Test
    void everyTimerFiresOnceAtItsLatestTime() {
        for (int seed = 0; seed < 100; seed++) {
            Random random = new Random(seed);
            ManualTime time = new ManualTime();
            Loop loop = new Loop(time);
            Map<Integer, Long> expected = new HashMap<>();
            List<String> wrong = new ArrayList<>();
            List<Timer> timers = IntStream.range(0, 40)
                    .mapToObj(index -> Timer.of(loop, () -> {
                        if (!Objects.equals(expected.remove(index), loop.now())) {
                            wrong.add(index + " at " + loop.now());
                        }
                    }))
                    .toList();
            for (int round = 0; round < 300; round++) {
                int index = random.nextInt(timers.size());
                long due = loop.now() + random.nextInt(random.nextBoolean() ? 300 : 5000);
                switch (random.nextInt(6)) {
                    case 0 -> {
                        timers.get(index).cancel();
                        expected.remove(index);
                    }
                    case 1 -> {
                        timers.get(index).fireNext();
                        expected.put(index, loop.now());
                    }
                    case 2 -> {
                        timers.get(index).fireBy(due);
                        expected.merge(index, due, Math::min);
                    }
                    case 3 -> time.runUntil(loop, due);
                    default -> {
                        timers.get(index).fireAt(due);
                        expected.put(index, due);
                    }
                }
            }
            time.runUntil(loop, loop.now() + 5000);
            assertThat(wrong).as("seed %d", seed).isEmpty();
            assertThat(expected).as("seed %d", seed).isEmpty();
        }
    }

    @Test
    void aLoopRefusesRequestsPastItsLimit() {
        Loop loop = new Loop(new ManualTime());
        assertThat(IntStream.range(0, Loop.MAX_WAITING + 10)
                        .filter(unused -> loop.offer(() -> {}))
                        .count())
                .isEqualTo(Loop.MAX_WAITING);
        loop.step();
        assertThat(loop.offer(() -> {})).isTrue();
    }

    @Test
    void aTimerThatThrowsIsSetAgainAndATaskIsNot() {
        ManualTime time = new ManualTime();
        Loop loop = new Loop(time);
        List<String> fired = new ArrayList<>();
        Timer.of(loop, () -> {
                    fired.add("timer at " + loop.now());
                    if (fired.size() == 1) {
                        throw new IllegalStateException("Expected by the test");
                    }
                })
                .fireAt(5);
        loop.after(7, () -> {
            fired.add("task");
            throw new IllegalStateException("Expected by the test");
        });
        time.runUntil(loop, 5000);

        assertThat(fired).containsExactly("timer at 5", "task", "timer at 1005");
    }
}
