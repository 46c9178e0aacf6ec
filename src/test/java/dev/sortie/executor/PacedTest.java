package dev.sortie.executor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PacedTest {
    private final ManualTime time = new ManualTime();
    private final Loop loop = new Loop(time);

    private final class Counter extends Paced {
        final List<Long> times = new ArrayList<>();
        long costMillis;
        long wanted = NEVER;
        boolean settled;
        long skipped;
        long overruns;

        Counter(int period) {
            super(PacedTest.this.loop, period);
            startTicking();
        }

        @Override
        protected long tick(long at) {
            times.add(at);
            time.nanos += costMillis * Loop.NANOS_A_MILLI;
            return wanted;
        }

        @Override
        protected boolean isSettled() {
            return settled;
        }

        @Override
        protected void skipped(long ticks) {
            skipped += ticks;
        }

        @Override
        protected void overran(long ticks) {
            overruns += ticks;
        }
    }

    @Test
    void ticksKeepTheirRateAndAreSpreadOverThePeriod() {
        List<Counter> counters =
                Stream.generate(() -> new Counter(10)).limit(10).toList();
        time.runUntil(loop, 1000);
        assertThat(counters).allSatisfy(counter -> assertThat(counter.times).hasSize(101));
        assertThat(counters).extracting(counter -> counter.times.get(1)).doesNotHaveDuplicates();
    }

    @Test
    void missedPeriodsAreCountedAndNeverMadeUp() {
        Counter counter = new Counter(10);
        time.runUntil(loop, 20);
        time.nanos += 55 * Loop.NANOS_A_MILLI;
        time.runUntil(loop, 90);
        assertThat(counter.times).containsExactly(0L, 10L, 20L, 70L, 80L, 90L);
        assertThat(counter.overruns).isEqualTo(4);
        assertThat(loop.stats().overruns()).isEqualTo(4);
        assertThat(loop.stats().lateness().sumSeconds()).isEqualTo(0.045);
    }

    @Test
    void oneThatAlwaysWantsMoreGetsATickAMillisecond() {
        Counter endless = new Counter(10_000);
        endless.wanted = 0;
        time.runUntil(loop, 1000);
        assertThat(endless.times).hasSizeBetween(1000, 1110);
    }

    @Test
    void onABusyLoopExtraTicksWaitForThePeriod() {
        loop.busy = true;
        Counter endless = new Counter(10);
        endless.wanted = 0;
        time.runUntil(loop, 1000);
        assertThat(endless.times).hasSize(101);
    }

    @Test
    void aHeavyOneLeavesMostOfTheLoopToTheOthers() {
        Counter heavy = new Counter(1);
        heavy.costMillis = 4;
        Counter light = new Counter(10);
        time.runUntil(loop, 10_000);
        assertThat(heavy.times.size() * heavy.costMillis).isBetween(2000L, 2510L);
        assertThat(light.overruns).isZero();
    }

    @Test
    void aSettledOneSleepsUntilItsDeadlineOrNews() {
        Counter sleeper = new Counter(10);
        sleeper.settled = true;
        sleeper.wanted = 5005;
        time.runUntil(loop, 1003);
        sleeper.prompt();
        sleeper.prompt();
        time.runUntil(loop, 5004);
        sleeper.wanted = Timer.NEVER;
        time.runUntil(loop, 5005);
        assertThat(sleeper.times).containsExactly(0L, 1003L, 5005L);
        assertThat(sleeper.skipped).isEqualTo(500);
        assertThat(loop.stats().skipped()).isEqualTo(500);
    }
}
