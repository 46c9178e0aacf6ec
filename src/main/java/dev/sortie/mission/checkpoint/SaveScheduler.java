package dev.sortie.mission.checkpoint;

import dev.sortie.executor.Loop;
import dev.sortie.executor.Timer;
import dev.sortie.store.Journal;
import java.util.ArrayDeque;
import java.util.Deque;

/** Gives the missions of one loop their turns at being saved, and counts the history that waits for that. */
public final class SaveScheduler {
    private static final long MAX_UNSAVED_HISTORY = 32L << 20;

    private final Loop loop;
    private final Journal journal;
    private final SegmentSize segmentSize;
    private final PeriodicSaves periodic;
    private final Deque<CheckpointSaver> requested = new ArrayDeque<>();
    private final Timer timer;
    private long unsavedHistory;

    public SaveScheduler(Loop loop, Journal journal, SegmentSize segmentSize) {
        this.segmentSize = segmentSize;
        this.loop = loop;
        this.journal = journal;
        periodic = new PeriodicSaves(loop);
        timer = Timer.of(loop, this::saveNext);
    }

    Loop loop() {
        return loop;
    }

    Journal journal() {
        return journal;
    }

    SegmentSize segmentSize() {
        return segmentSize;
    }

    PeriodicSaves periodic() {
        return periodic;
    }

    void saveSoon(CheckpointSaver saver) {
        requested.add(saver);
        timer.fireNext();
    }

    void countUnsavedHistory(long change) {
        unsavedHistory += change;
    }

    boolean hasTooMuchUnsavedHistory() {
        return unsavedHistory > MAX_UNSAVED_HISTORY;
    }

    /** One mission for each turn of the timer, so that an exception in one does not skip the others. */
    private void saveNext() {
        CheckpointSaver saver = requested.poll();
        if (!requested.isEmpty()) {
            timer.fireNext();
        }
        if (saver != null) {
            saver.saveIfRequested();
        }
    }
}
