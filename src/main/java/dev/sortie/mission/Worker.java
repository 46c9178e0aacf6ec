package dev.sortie.mission;

import dev.sortie.engine.Ticker;
import dev.sortie.executor.Loop;
import dev.sortie.executor.Timer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;

/** What the missions of one loop share: its ticker, its budgets, and the turns that they take at being saved. */
final class Worker {
    static final long MAX_UNSAVED_HISTORY = 32L << 20;

    /** Missions that only changed their own state are saved this often, as far as the budget goes. */
    private static final long SWEEP_MILLIS = 1000;

    private static final int SWEEP_MISSIONS = 100;
    private static final long SWEEP_BYTES = 1 << 20;

    final Loop loop;
    final Ticker ticker = new Ticker();
    long unsavedHistory;
    int watches;

    private final Deque<Mission> urgent = new ArrayDeque<>();
    private final Set<Mission> changed = new LinkedHashSet<>();
    private final Timer saves;
    private final Timer sweeps;

    Worker(Loop loop) {
        this.loop = loop;
        saves = Timer.of(loop, this::saveNext);
        sweeps = Timer.of(loop, this::sweep);
    }

    void saveSoon(Mission mission) {
        urgent.add(mission);
        saves.fireNext();
    }

    void saveInTurn(Mission mission) {
        changed.add(mission);
        sweeps.fireBy(loop.now() + SWEEP_MILLIS);
    }

    void forget(Mission mission) {
        changed.remove(mission);
    }

    private void saveNext() {
        Mission mission = urgent.remove();
        if (!urgent.isEmpty()) {
            saves.fireNext();
        }
        mission.save();
    }

    private void sweep() {
        long bytes = 0;
        Iterator<Mission> missions = changed.iterator();
        for (int count = 0; count < SWEEP_MISSIONS && bytes < SWEEP_BYTES && missions.hasNext(); count++) {
            Mission mission = missions.next();
            missions.remove();
            bytes += mission.run.bytes();
            mission.saver.request();
        }
        sweeps.fireAt(loop.now() + SWEEP_MILLIS * Math.max(1, bytes / SWEEP_BYTES));
        if (bytes == 0) {
            sweeps.cancel();
        }
    }
}
