package dev.sortie.mission;

import dev.sortie.executor.Loop;
import dev.sortie.executor.Timer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Saves the missions that have only changed their own state, in rounds of a second and within a budget. A round is
 * spread out, so that the journal never takes a core from the loops for long.
 */
final class Sweep extends Timer {
    private static final long ROUND_MILLIS = 1000;
    private static final int SLICES = 20;
    private static final int MISSIONS_A_ROUND = 100;
    private static final long BYTES_A_ROUND = 1 << 20;

    /** Missions with no tick on disk yet. They are outside the budget, since each costs one write, as its submission did. */
    private final Set<Mission> fresh = new LinkedHashSet<>();

    private final Set<Mission> changed = new LinkedHashSet<>();
    private final Deque<Mission> round = new ArrayDeque<>();
    private int slice;
    private long nextRound;

    Sweep(Loop loop) {
        super(loop);
    }

    void add(Mission mission, boolean isFresh) {
        (isFresh ? fresh : changed).add(mission);
        if (!isSet()) {
            fireAt(Math.max(nextRound, loop.now() + ROUND_MILLIS));
        }
    }

    void remove(Mission mission) {
        fresh.remove(mission);
        changed.remove(mission);
    }

    @Override
    protected void fire() {
        if (round.isEmpty()) {
            beginRound();
        }
        for (int count = 0; count < slice && !round.isEmpty(); count++) {
            Mission mission = round.remove();
            if (fresh.remove(mission) || changed.remove(mission)) {
                mission.saver.request();
            }
        }
        if (slice > 0) {
            fireAt(round.isEmpty() ? nextRound : loop.now() + ROUND_MILLIS / SLICES);
        }
    }

    private void beginRound() {
        long bytes = 0;
        for (Iterator<Mission> missions = changed.iterator();
                missions.hasNext() && round.size() < MISSIONS_A_ROUND && bytes < BYTES_A_ROUND; ) {
            Mission mission = missions.next();
            round.add(mission);
            bytes += mission.run.bytes();
        }
        // The youngest wait for the next round, by when most brief missions have ended.
        fresh.stream()
                .filter(mission -> !mission.run.isActive() || mission.run.time() >= ROUND_MILLIS / 2)
                .forEach(round::add);
        slice = fresh.isEmpty() && round.isEmpty() ? 0 : round.size() / SLICES + 1;
        nextRound = loop.now() + ROUND_MILLIS * Math.max(1, bytes / BYTES_A_ROUND);
    }
}
