package dev.sortie.exploration;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.StateCodec;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Goes through the ways in which a state's timers can have expired by the next tick. Belongs to one thread. */
final class TimerCases {
    static final int PENDING = -1;

    /** Longer than any timer. */
    private static final long ANY_TIME = StateCodec.NOW;

    /** For each timer, {@link #PENDING} or how many alarms expired before it. */
    final int[] ranks = new int[StateCodec.MAX_TIMERS];

    private final StateCodec codec;
    private final int period;
    private final BooleanSupplier action;
    private long[] source = Zones.NO_TIMERS;
    private long[] present = Zones.NO_TIMERS;
    private int timers;

    /** {@code action} is called in each case, and returns false to skip the rest. */
    TimerCases(StateCodec codec, int period, BooleanSupplier action) {
        this.codec = codec;
        this.period = period;
        this.action = action;
    }

    /** For the state that the codec has unpacked. Returns false if it was stopped. */
    boolean forEach(long[] zone) {
        timers = codec.timers();
        source = zone;
        return split(timers == 0 ? Zones.NO_TIMERS : Zones.later(zone, timers, period), 0);
    }

    /** Whether a timer of this node has expired in the present case. */
    boolean hasExpiredIn(int node) {
        for (int timer = 0; timer < timers; timer++) {
            if (ranks[timer] != PENDING && codec.nodeOf(timer) == node) {
                return true;
            }
        }
        return false;
    }

    void expireInState() {
        for (int timer = 0; timer < timers; timer++) {
            if (ranks[timer] != PENDING) {
                codec.expire(timer, ranks[timer]);
            }
        }
    }

    /**
     * Whether a tick that has changed nothing else can be repeated until a timer is due: each timer has either been left
     * alone, or was started anew and outlasts a period.
     */
    boolean allowsWaiting() {
        boolean anyLeftAlone = false;
        for (int timer = 0; timer < timers; timer++) {
            long origin = codec.timerOrigin(timer);
            boolean renewed = origin > period && Zones.leastLeft(source, timer) > period;
            if (ranks[timer] != PENDING || (origin != ~timer && !renewed)) {
                return false;
            }
            anyLeftAlone |= !renewed;
        }
        return anyLeftAlone;
    }

    /** Writes the zone of the state that the codec has packed. */
    void zoneAfter(boolean waiting, long[] into) {
        long[] zone = present;
        if (waiting) {
            zone = Zones.later(source, timers, ANY_TIME);
            for (int timer = 0; timer < timers; timer++) {
                zone = codec.timerOrigin(timer) < 0 ? requireNonNull(Zones.wherePending(zone, timers, timer)) : zone;
            }
        }
        Zones.afterTick(zone, timers, codec, into);
    }

    private boolean split(long @Nullable [] zone, int timer) {
        if (zone == null) {
            return true;
        }
        if (timer == timers) {
            return order(zone, 0, 1);
        }
        ranks[timer] = PENDING;
        if (!split(Zones.wherePending(zone, timers, timer), timer + 1)) {
            return false;
        }
        ranks[timer] = 0;
        return split(Zones.whereExpired(zone, timers, timer), timer + 1);
    }

    /** Decides for each pair of expired alarms, from this one on, which came first. */
    private boolean order(long @Nullable [] zone, int first, int second) {
        if (zone == null) {
            return true;
        }
        if (first >= timers - 1) {
            present = zone;
            return action.getAsBoolean();
        }
        if (second == timers || !isExpiredAlarm(first)) {
            return order(zone, first + 1, first + 2);
        }
        if (!isExpiredAlarm(second)) {
            return order(zone, first, second + 1);
        }
        // Of two that are due together, the one that stands first in the tree rings first.
        int tie = codec.nodeOf(first) < codec.nodeOf(second) ? 0 : 1;
        ranks[second]++;
        boolean goesOn = order(Zones.whereAhead(zone, timers, first, second, tie), first, second + 1);
        ranks[second]--;
        ranks[first]++;
        goesOn = goesOn && order(Zones.whereAhead(zone, timers, second, first, 1 - tie), first, second + 1);
        ranks[first]--;
        return goesOn;
    }

    private boolean isExpiredAlarm(int timer) {
        return ranks[timer] != PENDING && codec.isAlarm(timer);
    }
}
