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
    /** The commands that have left, as "start id" and "cancel id". */
    public final List<String> sent = new ArrayList<>();

    public final RobotSession session;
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
                RobotTimeouts.DEFAULT,
                new Random(1),
                new MemoryBudget(1L << 30),
                new Owner());
        run(1);
    }

    public void run(long millis) {
        time.runUntil(loop, time.wallMillis() + millis);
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

    private static final class Owner implements RobotSession.Listener {
        @Override
        public String duplicateOf(String bootId, long epoch) {
            return null;
        }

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
