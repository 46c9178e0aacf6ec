package dev.sortie.mission;

import dev.sortie.engine.Ticker;
import dev.sortie.executor.Loop;
import dev.sortie.executor.Timer;
import java.util.ArrayDeque;
import java.util.Deque;

/** What the missions of one loop share: its ticker, its budgets, and the turns that they take at being saved. */
final class Worker {
    static final long MAX_UNSAVED_HISTORY = 32L << 20;

    final Loop loop;
    final Ticker ticker = new Ticker();
    final Sweep sweep;
    long unsavedHistory;
    int watches;

    private final Deque<Mission> urgent = new ArrayDeque<>();
    private final Timer saves;

    Worker(Loop loop) {
        this.loop = loop;
        sweep = new Sweep(loop);
        saves = Timer.of(loop, this::saveNext);
    }

    void saveSoon(Mission mission) {
        urgent.add(mission);
        saves.fireNext();
    }

    private void saveNext() {
        Mission mission = urgent.remove();
        if (!urgent.isEmpty()) {
            saves.fireNext();
        }
        mission.save();
    }
}
