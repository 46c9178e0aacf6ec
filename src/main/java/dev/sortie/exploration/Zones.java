package dev.sortie.exploration;

import dev.sortie.engine.StateCodec;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Sets of times that the pending timers can have left, as difference bound matrices (Dill, 1989). With {@code n} timers a
 * zone has {@code n + 1} rows, of which the first stands for zero. The entry in row {@code i} and column {@code j} is the
 * most by which {@code i} can exceed {@code j}, in whole milliseconds. Every entry is kept as tight as it can be, so one
 * zone lies within another just if no entry is larger. Zones are never changed.
 */
final class Zones {
    static final long[] NO_TIMERS = {0};

    private Zones() {}

    /** The number of entries that are stored for a state. */
    static int storedSize(int timers) {
        return timers == 0 ? 0 : (timers + 1) * (timers + 1);
    }

    static long leastLeft(long[] zone, int timer) {
        return -zone[timer + 1];
    }

    /** After any time from 1 to {@code longest} has passed. */
    static long[] later(long[] zone, int timers, long longest) {
        int rows = timers + 1;
        long[] later = Arrays.copyOf(zone, rows * rows);
        for (int row = 1; row < rows; row++) {
            later[row * rows] -= 1;
            later[row] += longest;
        }
        return later;
    }

    static long @Nullable [] whereExpired(long[] zone, int timers, int timer) {
        return where(zone, timers + 1, timer + 1, 0, 0);
    }

    static long @Nullable [] wherePending(long[] zone, int timers, int timer) {
        return where(zone, timers + 1, 0, timer + 1, -1);
    }

    /** Where one timer is due at least {@code lead} before another. */
    static long @Nullable [] whereAhead(long[] zone, int timers, int first, int second, int lead) {
        return where(zone, timers + 1, first + 1, second + 1, -lead);
    }

    /** Writes the zone of the timers that a tick has left pending. */
    static void afterTick(long[] zone, int timers, StateCodec codec, long[] into) {
        int rowsBefore = timers + 1;
        int rows = codec.packedTimers() + 1;
        for (int i = 0; i < rows; i++) {
            // A timer that has just been started is zero plus its length.
            long origin = i == 0 ? 0 : codec.timerOrigin(i - 1);
            int row = origin < 0 ? (int) ~origin + 1 : 0;
            for (int j = 0; j < rows; j++) {
                long other = j == 0 ? 0 : codec.timerOrigin(j - 1);
                int column = other < 0 ? (int) ~other + 1 : 0;
                into[i * rows + j] = zone[row * rowsBefore + column] + Math.max(origin, 0) - Math.max(other, 0);
            }
        }
    }

    /** The part in which {@code i} exceeds {@code j} by at most {@code bound}, or null if there is none. */
    private static long @Nullable [] where(long[] zone, int rows, int i, int j, long bound) {
        if (zone[j * rows + i] + bound < 0) {
            return null;
        }
        if (zone[i * rows + j] <= bound) {
            return zone;
        }
        long[] part = new long[rows * rows];
        for (int from = 0; from < rows; from++) {
            for (int to = 0; to < rows; to++) {
                part[from * rows + to] =
                        Math.min(zone[from * rows + to], zone[from * rows + i] + bound + zone[j * rows + to]);
            }
        }
        return part;
    }
}
