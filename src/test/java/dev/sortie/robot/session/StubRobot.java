package dev.sortie.robot.session;

import dev.sortie.executor.Loop;
import dev.sortie.executor.ManualTime;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.robot.Answer;
import dev.sortie.robot.Connection;
import dev.sortie.robot.Report;
import dev.sortie.robot.RobotAdapter;
import dev.sortie.robot.RobotSpec;
import dev.sortie.robot.Start;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** A session with a robot whose every answer and report the test gives by hand. */
public class StubRobot implements RobotAdapter, Connection {
    public static final RobotTimeouts TIMEOUTS = new RobotTimeouts(60_000, 10_000);

    /** The commands that have left, as "start id" and "cancel id". */
    public final List<String> sent = new ArrayList<>();

    public final RobotSession session;
    /** What the owners of added actions were told: the state of each end, and "overdue". */
    final List<String> heard = new ArrayList<>();

    private final ManualTime time;
    private final Loop loop;
    private CompletableFuture<Answer> lastCommand;
    private Listener listener;
    private boolean online = true;
    private Report first = Report.EMPTY;

    public StubRobot(ManualTime time, Loop loop) {
        this.time = time;
        this.loop = loop;
        session = new RobotSession(
                loop,
                RobotSpec.of("r", "stub", null),
                this,
                1,
                TIMEOUTS,
                new Random(1),
                new MemoryBudget(1L << 30),
                new NoDuplicates(),
                new SessionListener());
        run(1);
    }

    public void run(long millis) {
        time.runUntil(loop, time.wallMillis() + millis);
    }

    /** Enters an action that may start at once. */
    RobotAction add(String id) {
        RobotAction action = new RobotAction(id, "Drive", Map.of(), "m", new RecordingOwner());
        session.actions().add(action);
        session.actions().review();
        run(1);
        return action;
    }

    public void answer(Answer answer) {
        lastCommand.complete(answer);
        run(1);
    }

    public void report(String id, Report.ActionState state) {
        listener.report(new Report(null, Map.of(), List.of(Report.ActionStatus.of(id, state, "")), null), 1);
        run(1);
    }

    public void goOffline() {
        online = false;
        listener.closed("cut");
        run(1);
    }

    /** The complete report names this action as running. */
    public void comeBackRunning(String id) {
        online = true;
        Listener old = listener;
        first = new Report(null, Map.of(), List.of(Report.ActionStatus.of(id, Report.ActionState.RUNNING, "")), null);
        while (listener == old) {
            run(1);
        }
        run(1);
    }

    /** The complete report names no action. */
    public void comeBackEmpty() {
        online = true;
        first = Report.EMPTY;
        run(2100);
    }

    Listener listener() {
        return listener;
    }

    @Override
    public String name() {
        return "stub";
    }

    @Override
    public Connection connect(RobotSpec robot, long epoch, Listener reports) {
        listener = reports;
        if (online) {
            listener.report(first, 1);
        } else {
            listener.closed("connection refused");
        }
        return this;
    }

    @Override
    public CompletionStage<Answer> start(Start start) {
        return command("start " + start.id());
    }

    @Override
    public CompletionStage<Answer> cancel(String actionId) {
        return command("cancel " + actionId);
    }

    @Override
    public void heartbeat() {
        listener.report(Report.EMPTY, 1);
    }

    @Override
    public void close() {}

    private CompletionStage<Answer> command(String text) {
        sent.add(text);
        lastCommand = new CompletableFuture<>();
        return lastCommand;
    }

    private final class RecordingOwner implements RobotAction.Owner {
        @Override
        public boolean mayStart() {
            return true;
        }

        @Override
        public void startSent() {}

        @Override
        public void accepted() {}

        @Override
        public void progressed(Report.ActionStatus status) {}

        @Override
        public void ended(Report.ActionStatus status) {
            heard.add(status.state().name());
        }

        @Override
        public void cancelOverdue() {
            heard.add("overdue");
        }
    }

    private static final class NoDuplicates implements DuplicateCheck {
        @Override
        public String duplicateByBootId(String robot, String bootId, long epoch) {
            return null;
        }

        @Override
        public String duplicateByAction(String robot, String action, long epoch) {
            return null;
        }

        @Override
        public long leastEpoch(String robot) {
            return 0;
        }
    }

    private static final class SessionListener implements RobotSession.Listener {
        @Override
        public void actionsInFirstReport(List<Report.ActionStatus> actions) {}

        @Override
        public void linkChanged() {}

        @Override
        public void telemetryChanged(Map<String, Object> changes) {}

        @Override
        public void cancelsChanged() {}

        @Override
        public void confirmOwnership(Runnable then) {
            then.run();
        }
    }
}
