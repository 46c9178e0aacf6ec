package dev.sortie.mission.checkpoint;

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
final class PeriodicSaves extends Timer {
    private static final long ROUND_MILLIS = 1000;
    private static final int SLICES = 20;
    private static final int MISSIONS_A_ROUND = 100;
    private static final long BYTES_A_ROUND = 1 << 20;

    /** Missions with no tick on disk yet. They are outside the budget, as each is saved this way only once. */
    private final Set<CheckpointSaver> fresh = new LinkedHashSet<>();

    private final Set<CheckpointSaver> changed = new LinkedHashSet<>();
    private final Deque<CheckpointSaver> round = new ArrayDeque<>();

    /** How many missions are saved at a time in the present round. */
    private int slice;

    private long nextRound;

    PeriodicSaves(Loop loop) {
        super(loop);
    }

    void add(CheckpointSaver saver, boolean isFresh) {
        (isFresh ? fresh : changed).add(saver);
        if (!isSet()) {
            fireAt(Math.max(nextRound, loop.now() + ROUND_MILLIS));
        }
    }

    void remove(CheckpointSaver saver) {
        fresh.remove(saver);
        changed.remove(saver);
    }

    @Override
    protected void fire() {
        if (round.isEmpty()) {
            beginRound();
        }
        for (int count = 0; count < slice && !round.isEmpty(); count++) {
            CheckpointSaver saver = round.remove();
            if (fresh.remove(saver) || changed.remove(saver)) {
                saver.request();
            }
        }
        if (slice > 0) {
            fireAt(round.isEmpty() ? nextRound : loop.now() + ROUND_MILLIS / SLICES);
        }
    }

    private void beginRound() {
        long bytes = 0;
        for (Iterator<CheckpointSaver> savers = changed.iterator();
                savers.hasNext() && round.size() < MISSIONS_A_ROUND && bytes < BYTES_A_ROUND; ) {
            CheckpointSaver saver = savers.next();
            round.add(saver);
            bytes += saver.subject().bytes();
        }
        // A mission that has just started waits for the next round, so that most brief ones cost no write.
        fresh.stream()
                .filter(saver -> !saver.subject().hasRunForLessThan(ROUND_MILLIS / 2))
                .forEach(round::add);
        slice = fresh.isEmpty() && round.isEmpty() ? 0 : round.size() / SLICES + 1;
        nextRound = loop.now() + ROUND_MILLIS * Math.max(1, bytes / BYTES_A_ROUND);
    }
}
