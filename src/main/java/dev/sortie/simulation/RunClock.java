package dev.sortie.simulation;

import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.TreeState;
import dev.sortie.mission.checkpoint.HistoryEntry;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A dry run's time, and the entries that wait for its listener. */
final class RunClock {
    /** The number of the coming tick, those that were skipped included. */
    long tick;

    /** The scenario's time. */
    long now;

    /** For how long the tree's clock has stood still. */
    long stoppedMs;

    private final long period;
    private final long[] earlyTicks;
    private final @Nullable RunListener listener;
    private final List<HistoryEntry> waiting = new ArrayList<>();
    private int nextEarly;
    private long nextEarlyAt;

    RunClock(Scenario scenario, @Nullable RunListener listener) {
        this.listener = listener;
        period = scenario.tickPeriodMs();
        earlyTicks = scenario.ticksAtMs().stream()
                .mapToLong(Long::longValue)
                .sorted()
                .toArray();
        passEarlyTicks();
    }

    long treeTime() {
        return now - stoppedMs;
    }

    long after(long millis) {
        return now + Math.min(millis, TreeState.NEVER / 2);
    }

    /** The scenario's time at which the tree's clock will show {@code time}, if it runs on. */
    long whenTreeReaches(long time) {
        return time >= TreeState.NEVER / 2 ? TreeState.NEVER : time + stoppedMs;
    }

    /** How many ticks, this one included, come before {@code time} and before the next early one. */
    long ticksBefore(long time) {
        return (Math.min(time, nextEarlyAt) - now - 1) / period + 1;
    }

    void pass(long ticks) {
        tick += ticks;
        now += ticks * period;
        if (now >= nextEarlyAt) {
            now = nextEarlyAt;
            passEarlyTicks();
        }
    }

    /** Without one, callers need not make entries. */
    boolean hasListener() {
        return listener != null;
    }

    void note(HistoryEntry entry) {
        if (listener != null) {
            waiting.add(entry);
        }
    }

    void stoodIn(RemoteAction action, long run, @Nullable Object[] inputs) {
        if (listener != null) {
            listener.stoodIn(action, run, action.inputs(inputs));
        }
    }

    void ticked() {
        if (listener != null) {
            listener.ticked(now);
            flush();
        }
    }

    void flush() {
        if (listener != null) {
            waiting.forEach(entry -> listener.entry(now, entry));
            waiting.clear();
        }
    }

    private void passEarlyTicks() {
        while (nextEarly < earlyTicks.length && earlyTicks[nextEarly] <= now) {
            nextEarly++;
        }
        nextEarlyAt = nextEarly < earlyTicks.length ? earlyTicks[nextEarly] : TreeState.NEVER;
    }
}
