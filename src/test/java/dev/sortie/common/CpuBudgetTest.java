package dev.sortie.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class CpuBudgetTest {
    private long steps;

    @Test
    void takesNoStepBeyondTheLast() {
        assertThat(new CpuBudget(Duration.ofMinutes(1)).run(() -> steps++, () -> steps >= 1000))
                .isTrue();
        assertThat(steps).isEqualTo(1000);
    }

    @Test
    void endlessWorkIsStoppedAndLeavesNothingForALaterCall() {
        CpuBudget budget = new CpuBudget(Duration.ofMillis(5));
        assertThat(budget.run(() -> steps++, () -> false)).isFalse();
        assertThat(steps).isPositive();

        steps = 0;
        assertThat(budget.run(() -> steps++, () -> steps > 0)).isFalse();
        assertThat(steps).isZero();
    }

    @Test
    void aFewBatchesAreFreeButEndlessOnesAreStopped() {
        CpuBudget budget = new CpuBudget(Duration.ZERO);
        assertThat(budget.runBatches(count -> steps += count, () -> steps >= 50))
                .isTrue();
        assertThat(budget.runBatches(count -> steps += count, () -> false)).isFalse();
    }

    @Test
    void anInterruptStopsTheWork() {
        boolean finished = new CpuBudget(Duration.ofMinutes(1)).run(Thread.currentThread()::interrupt, () -> false);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(finished).isFalse();
    }
}
