package dev.sortie.executor;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BatchingTest {
    private static final long PAUSE = 1000;

    private final Batching batching = new Batching(PAUSE);
    private long now;

    /** The pauses in 6,400 rounds. */
    private int pauses(long nanosApart, int gatheredByAPause) {
        int pauses = 0;
        for (int round = 0; round < 6400; round++, now += nanosApart) {
            if (batching.shouldPause(now)) {
                pauses++;
                batching.gathered(gatheredByAPause);
            }
        }
        return pauses;
    }

    @Test
    void neverDelaysWorkThatComesSeldom() {
        assertThat(pauses(PAUSE, 1)).isZero();
    }

    @Test
    void seldomDelaysASingleFastCaller() {
        assertThat(pauses(PAUSE / 10, 1)).isEqualTo(100);
    }

    @Test
    void pausesWhileThatGathersWorkAndNoLonger() {
        assertThat(pauses(PAUSE / 10, 10)).isGreaterThan(6300);
        assertThat(pauses(PAUSE, 1)).isLessThan(20);
    }
}
