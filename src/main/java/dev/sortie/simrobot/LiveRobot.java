package dev.sortie.simrobot;

import dev.sortie.executor.Loop;
import dev.sortie.executor.Timer;
import dev.sortie.robot.Answer;
import dev.sortie.robot.Connection;
import dev.sortie.robot.Report;
import dev.sortie.robot.Start;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** A simulated robot on a loop, which it may share with thousands. Any thread may call it, and nothing blocks. */
public final class LiveRobot {
    private static final long BUSY_REPORT_MILLIS = 100;
    private static final int MAX_WATCHERS = 16;

    private final Loop loop;
    private final SimulatedRobot robot;
    private final Timer reports;
    private final Map<Connection.Listener, Long> watchers = new LinkedHashMap<>();
    private volatile BooleanSupplier commandArrives = () -> true;
    private volatile boolean reachable = true;

    public LiveRobot(Loop loop, Behavior behavior, RobotObserver observer) {
        this.loop = loop;
        robot = new SimulatedRobot(newBootId(), behavior, observer);
        reports = Timer.of(loop, this::report);
    }

    /** Sends reports to a listener, beginning with the complete one, until the connection is closed. */
    public Connection connect(long epoch, Connection.Listener listener) {
        loop.execute(() -> watch(epoch, listener));
        return new Connection() {
            @Override
            public CompletionStage<Answer> start(Start start) {
                return LiveRobot.this.start(start);
            }

            @Override
            public CompletionStage<Answer> cancel(String actionId) {
                return LiveRobot.this.cancel(actionId, epoch);
            }

            @Override
            public void heartbeat() {
                LiveRobot.this.heartbeat(epoch);
            }

            @Override
            public void close() {
                loop.execute(() -> watchers.remove(listener));
            }
        };
    }

    public CompletionStage<Answer> start(Start start) {
        return command(() -> robot.start(start, loop.now()));
    }

    public CompletionStage<Answer> cancel(String actionId, long epoch) {
        return command(() -> robot.cancel(actionId, epoch, loop.now()));
    }

    public void heartbeat(long epoch) {
        if (reachable) {
            loop.execute(() -> robot.hear(epoch, loop.now()));
        }
    }

    public void behave(Behavior behavior) {
        loop.execute(() -> robot.behave(behavior));
    }

    public void observe(RobotObserver observer) {
        loop.execute(() -> robot.observe(observer));
    }

    /** Asks {@code arrives} as each start or cancel is sent. If it says no, that one is lost and the link stays up. */
    public void filterCommands(BooleanSupplier arrives) {
        commandArrives = arrives;
    }

    /** Reports a telemetry value, at once and from then on. */
    public void sense(String key, Object value) {
        loop.execute(() -> {
            robot.sense(key, value);
            report();
        });
    }

    /** While the robot is out of reach its connections end and commands are lost. Its actions go on. */
    public void setReachable(boolean isReachable) {
        reachable = isReachable;
        if (!isReachable) {
            loop.execute(() -> dropWatchers(Long.MAX_VALUE, "the robot went out of reach"));
        }
    }

    public void reboot() {
        loop.execute(() -> {
            dropWatchers(Long.MAX_VALUE, "the robot restarted");
            robot.reboot(newBootId(), loop.now());
        });
    }

    private void watch(long epoch, Connection.Listener listener) {
        if (!reachable) {
            listener.closed("the robot is out of reach");
        } else if (!robot.hear(epoch, loop.now())) {
            listener.closed("another process has taken the robot over");
        } else {
            dropWatchers(epoch - 1, "another process has taken the robot over");
            if (watchers.size() >= MAX_WATCHERS) {
                listener.closed("the robot has " + MAX_WATCHERS + " connections already");
                return;
            }
            tell(robot.changes(loop.now()));
            watchers.put(listener, epoch);
            listener.report(robot.everything(), 0);
            scheduleReport();
        }
    }

    private CompletionStage<Answer> command(Supplier<Answer> command) {

        CompletableFuture<Answer> answer = new CompletableFuture<>();
        Runnable arrive = () -> {
            answer.complete(command.get());
            reports.fireNext();
        };
        if (reachable && commandArrives.getAsBoolean()) {
            loop.execute(() -> {
                long delay = robot.behavior().delayMillis();
                if (delay == 0) {
                    arrive.run();
                } else {
                    loop.after(delay, arrive);
                }
            });
        }
        return answer;
    }

    private void report() {
        tell(robot.changes(loop.now()));
        scheduleReport();
    }

    private void tell(Report report) {
        watchers.keySet().forEach(watcher -> watcher.report(report, 0));
    }

    private void scheduleReport() {
        long nextEnd = robot.nextEnd();
        long idle = robot.behavior().idleReportMillis();
        long period = nextEnd == Timer.NEVER ? idle : Math.min(idle, BUSY_REPORT_MILLIS);
        reports.fireAt(watchers.isEmpty() ? nextEnd : Math.min(nextEnd, loop.now() + period));
    }

    private void dropWatchers(long upToEpoch, String reason) {
        for (Map.Entry<Connection.Listener, Long> watcher : Map.copyOf(watchers).entrySet()) {
            if (watcher.getValue() <= upToEpoch) {
                watchers.remove(watcher.getKey());
                watcher.getKey().closed(reason);
            }
        }
    }

    private static String newBootId() {
        return HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    }
}
