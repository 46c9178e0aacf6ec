package dev.sortie.exploration;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds times for the ticks of a path at which its timers expire just as they did. That is a system of differences. */
final class TickTimes {
    /** Times on the grid of the period read best, but are not worth a long search. */
    private static final int PASSES_ON_THE_GRID = 200;

    /** Step {@code later} comes at least {@code ms} after step {@code earlier}. The number may be negative. */
    private record Bound(int earlier, int later, long ms) {}

    private record StartedTimer(int step, long ms) {}

    private final List<Bound> bounds = new ArrayList<>();
    private final int steps;

    private TickTimes(List<PathStep> path, int period) {
        steps = path.size();
        List<StartedTimer> timers = List.of();
        for (int step = 0; step < steps; step++) {
            PathStep taken = path.get(step);
            if (step > 0) {
                bounds.add(new Bound(step - 1, step, 1));
                if (!taken.waits()) {
                    bounds.add(new Bound(step, step - 1, -period));
                }
            }
            addTimers(step, taken, timers);
            List<StartedTimer> before = timers;
            int now = step;
            timers = taken.origins().stream()
                    .map(origin -> origin < 0 ? before.get((int) ~origin) : new StartedTimer(now, origin))
                    .toList();
        }
    }

    /** The earliest times, and multiples of the period if there are such. */
    static long[] of(List<PathStep> path, int period) {
        TickTimes system = new TickTimes(path, period);
        long[] regular = system.solve(period, PASSES_ON_THE_GRID);
        return regular != null
                ? regular
                : requireNonNull(system.solve(1, path.size() + 2), "The zones let a path through that has no times");
    }

    private void addTimers(int step, PathStep taken, List<StartedTimer> timers) {
        for (int i = 0; i < timers.size(); i++) {
            StartedTimer timer = timers.get(i);
            if (taken.ranks().get(i) != TimerCases.PENDING) {
                bounds.add(new Bound(timer.step(), step, timer.ms()));
            } else if (!taken.waits() || taken.origins().get(i) < 0) {
                bounds.add(new Bound(step, timer.step(), 1 - timer.ms()));
            }
        }
        for (int i = 1; i < taken.alarms().size(); i++) {
            StartedTimer first = timers.get(taken.alarms().get(i - 1).timer());
            StartedTimer second = timers.get(taken.alarms().get(i).timer());
            int lead = taken.alarms().get(i - 1).node() < taken.alarms().get(i).node() ? 0 : 1;
            bounds.add(new Bound(first.step(), second.step(), first.ms() - second.ms() + lead));
        }
    }

    /** Bellman and Ford's relaxation, forwards and backwards in turn. Null if it has not settled. */
    private long @Nullable [] solve(int unit, int passes) {
        long[] times = new long[steps];
        for (int pass = 0; pass < passes; pass++) {
            boolean moved = false;
            for (int i = 0; i < bounds.size(); i++) {
                Bound bound = bounds.get(pass % 2 == 0 ? i : bounds.size() - 1 - i);
                long least = times[bound.earlier()] - Math.floorDiv(-bound.ms(), unit) * unit;
                if (times[bound.later()] < least) {
                    times[bound.later()] = least;
                    moved = true;
                }
            }
            if (!moved) {
                return times;
            }
        }
        return null;
    }
}
