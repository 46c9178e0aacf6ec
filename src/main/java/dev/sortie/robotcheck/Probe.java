package dev.sortie.robotcheck;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.adapter.net.Failures;
import dev.sortie.robot.Answer;
import dev.sortie.robot.Connection;
import dev.sortie.robot.Report;
import dev.sortie.robot.Report.ActionStatus;
import dev.sortie.robot.RobotAdapter;
import dev.sortie.robot.RobotSpec;
import dev.sortie.robot.Start;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.scheduler.Schedulers;

/** One connection to the robot under check, with calls that wait. It sends heartbeats until told not to. */
final class Probe implements Connection.Listener, AutoCloseable {
    private static final long HEARTBEAT_MILLIS = 500;
    private static final int MAX_ACTIONS = 100_000;

    private final Connection connection;
    private final Disposable heartbeats;
    private final Map<String, ActionStatus> actions = new HashMap<>();
    private final Set<String> seenRunning = new HashSet<>();
    private @Nullable Report first;
    private @Nullable String end;
    private long heardAt;
    private long longestSilence;

    /** Returns once the first report has come, or cannot come. */
    Probe(RobotAdapter adapter, RobotSpec robot, long epoch) {
        connection = adapter.connect(robot, epoch, this);
        waitUntil(() -> first != null, 2 * Connection.DEADLINE.toMillis());
        heartbeats =
                Schedulers.single().schedulePeriodically(this::heartbeat, 0, HEARTBEAT_MILLIS, TimeUnit.MILLISECONDS);
    }

    @Override
    public synchronized void report(Report report, int bytes) {
        if (first == null) {
            first = report;
            heardAt = now();
        }
        longestSilence = longestSilence();
        heardAt = now();
        for (ActionStatus action : report.actions()) {
            if (actions.size() < MAX_ACTIONS) {
                actions.put(action.id(), action);
                if (action.state() == Report.ActionState.RUNNING) {
                    seenRunning.add(action.id());
                }
            }
        }
        notifyAll();
    }

    @Override
    public synchronized void closed(String reason) {
        end = reason;
        notifyAll();
    }

    synchronized boolean isConnected() {
        return first != null && end == null;
    }

    synchronized Report firstReport() {
        if (first == null) {
            throw Verdict.fail(requireNonNullElse(end, "no report came"));
        }
        return first;
    }

    synchronized long longestSilence() {
        return Math.max(longestSilence, now() - heardAt);
    }

    synchronized Report.@Nullable ActionState state(String id) {
        ActionStatus status = actions.get(id);
        return status == null ? null : status.state();
    }

    synchronized boolean hasEnded(String id) {
        return state(id) != null && state(id) != Report.ActionState.RUNNING;
    }

    synchronized boolean wasRunning(String id) {
        return seenRunning.contains(id);
    }

    Answer start(Start start) {
        return answer(connection.start(start));
    }

    Answer cancel(String id) {
        return answer(connection.cancel(id));
    }

    void stopHeartbeats() {
        heartbeats.dispose();
    }

    /** Waits until the condition holds, the time is up or the connection ends. Returns whether it holds. */
    synchronized boolean waitUntil(BooleanSupplier condition, long millis) {
        long deadline = now() + millis;
        try {
            for (long left = millis; left > 0 && end == null && !condition.getAsBoolean(); left = deadline - now()) {
                wait(left);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return condition.getAsBoolean();
    }

    synchronized void requireConnected() {
        if (end != null) {
            throw Verdict.fail(end);
        }
    }

    @Override
    public void close() {
        stopHeartbeats();
        connection.close();
    }

    private void heartbeat() {
        if (isConnected()) {
            connection.heartbeat();
        }
    }

    private static Answer answer(CompletionStage<Answer> answer) {
        try {
            return answer.toCompletableFuture()
                    .orTimeout(Connection.DEADLINE.toSeconds() + 1, TimeUnit.SECONDS)
                    .join();
        } catch (CompletionException e) {
            throw Verdict.fail("there was no answer: " + Failures.describe(e));
        }
    }

    private static long now() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }
}
