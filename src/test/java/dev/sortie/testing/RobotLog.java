package dev.sortie.testing;

import dev.sortie.robot.Report;
import dev.sortie.robot.Start;
import dev.sortie.simrobot.RobotObserver;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** What a simulated robot really did, for a test to compare with what Sortie says. */
public final class RobotLog implements RobotObserver {
    private final List<Start> starts = new CopyOnWriteArrayList<>();
    private final List<String> lines = new CopyOnWriteArrayList<>();
    private final Set<String> running = ConcurrentHashMap.newKeySet();

    private final CompletableFuture<Void> firstStart = new CompletableFuture<>();

    /** What depends on this runs on the robot's thread, before the robot has answered the start. */
    public CompletionStage<Void> firstStart() {
        return firstStart;
    }

    @Override
    public void started(Start start) {
        running.add(start.id());
        starts.add(start);
        lines.add(start.type() + " STARTED");
        firstStart.complete(null);
    }

    @Override
    public void ended(Start start, Report.ActionStatus status) {
        running.remove(start.id());
        lines.add(start.type() + " " + status.state());
    }

    public List<Start> starts() {
        return List.copyOf(starts);
    }

    /** In order, such as {@code Dock STARTED} and {@code Dock CANCELED}. */
    public List<String> lines() {
        return List.copyOf(lines);
    }

    public boolean isMoving() {
        return !running.isEmpty();
    }
}
