package dev.sortie.mission.events;

/** Shares the memory for kept events among the watched missions of one loop. */
public final class WatchBudget {
    private static final long MAX_WEIGHT_OF_A_WATCH = 2L << 20;
    private static final long MAX_WEIGHT_OF_A_LOOP = Math.min(
            32L << 20,
            Runtime.getRuntime().maxMemory() / 32 / Runtime.getRuntime().availableProcessors());

    private int watches;

    void opened() {
        watches++;
    }

    void closed() {
        watches--;
    }

    long weightForEach() {
        return Math.min(MAX_WEIGHT_OF_A_WATCH, MAX_WEIGHT_OF_A_LOOP / watches);
    }
}
