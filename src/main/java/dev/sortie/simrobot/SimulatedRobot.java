package dev.sortie.simrobot;

import dev.sortie.executor.Timer;
import dev.sortie.robot.Answer;
import dev.sortie.robot.Report;
import dev.sortie.robot.Report.ActionState;
import dev.sortie.robot.Report.ActionStatus;
import dev.sortie.robot.Start;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The robot's side of the protocol over a simulated body. It has no thread or clock: each call is given the time. */
public final class SimulatedRobot {
    private static final int MAX_RUNNING = 1024;
    private static final int ENDED_KEPT = 1024;

    private final Body body = new Body();
    private final Skills skills = new Skills(body);

    private final Map<String, Run> running = new LinkedHashMap<>();
    private final Map<String, ActionStatus> ended = new LinkedHashMap<>();
    private final List<ActionStatus> unreported = new ArrayList<>();
    private final Map<String, Object> sensed = new HashMap<>();
    private Map<String, Object> reportedTelemetry = Map.of();
    private Behavior behavior;
    private RobotObserver observer;
    private String bootId;
    private long epoch = Long.MIN_VALUE;
    private long heardAt;

    private static final class Run {
        final Start start;
        final Task task;
        final long since;
        long stopsAt = Timer.NEVER;
        double progress;

        Run(Start start, Task task, long since) {
            this.start = start;
            this.task = task;
            this.since = since;
        }

        long endsAt() {
            return Math.min(stopsAt, since + task.millis);
        }

        ActionStatus status() {
            return new ActionStatus(start.id(), ActionState.RUNNING, Body.rounded(progress), Map.of(), "");
        }
    }

    public SimulatedRobot(String bootId, Behavior behavior, RobotObserver observer) {
        this.bootId = bootId;
        this.behavior = behavior;
        this.observer = observer;
    }

    public Behavior behavior() {
        return behavior;
    }

    public void behave(Behavior other) {
        behavior = other;
    }

    public void observe(RobotObserver other) {
        observer = other;
    }

    /** Records that the service is alive. Returns false if a process with a higher epoch has taken over. */
    public boolean hear(long itsEpoch, long now) {
        advance(now);
        if (itsEpoch < epoch) {
            return false;
        }
        epoch = itsEpoch;
        heardAt = now;
        return true;
    }

    public Answer start(Start start, long now) {
        if (!hear(start.epoch(), now)) {
            return superseded();
        }
        if (start.bootId() != null && !start.bootId().equals(bootId)) {
            return Answer.refused("the robot has restarted since this start was sent");
        }
        if (running.containsKey(start.id()) || reportAgain(start.id())) {
            return Answer.ACCEPTED;
        }
        Task task;
        try {
            task = plan(start);
        } catch (IllegalArgumentException e) {
            return Answer.refused(String.valueOf(e.getMessage()));
        }
        running.put(start.id(), new Run(start, task, now));
        observer.started(start);
        advance(now);
        return Answer.ACCEPTED;
    }

    public Answer cancel(String id, long itsEpoch, long now) {
        if (!hear(itsEpoch, now)) {
            return superseded();
        }
        Run run = running.get(id);
        if (run == null) {
            if (reportAgain(id)) {
                return Answer.ACCEPTED;
            }
            // The cancel is remembered, so that a start which arrives after it does nothing.
            remember(ActionStatus.of(id, ActionState.CANCELED, ""));
            return Answer.UNKNOWN;
        }
        if (run.stopsAt == Timer.NEVER) {
            run.stopsAt = now + behavior.brakingMillis();
            observer.cancelArrived(run.start);
            advance(now);
        }
        return Answer.ACCEPTED;
    }

    /** Reports a telemetry value from now on, overriding the simulated one. */
    public void sense(String key, Object value) {
        sensed.put(key, value);
    }

    /** Stops, and forgets every action and the epoch. The body stays where it is. */
    public void reboot(String nextBootId, long now) {
        advance(now);
        List.copyOf(running.values()).forEach(run -> end(run, ActionState.FAILED, Map.of(), "the robot restarted"));
        ended.clear();
        unreported.clear();
        epoch = Long.MIN_VALUE;
        bootId = nextBootId;
    }

    /** The first report of a connection. Call {@link #changes} before it, since later reports are relative to that call. */
    public Report everything() {
        List<ActionStatus> actions = new ArrayList<>(ended.values());
        running.values().forEach(run -> actions.add(run.status()));
        return new Report(Skills.LEAVES, new LinkedHashMap<>(telemetry()), actions, bootId);
    }

    /** What has changed since this was last called. */
    public Report changes(long now) {
        advance(now);
        Map<String, Object> telemetry = telemetry();
        Map<String, @Nullable Object> changed = new LinkedHashMap<>(telemetry);
        changed.entrySet().removeAll(reportedTelemetry.entrySet());
        reportedTelemetry = telemetry;
        List<ActionStatus> actions = new ArrayList<>(unreported);
        unreported.clear();
        running.values().forEach(run -> actions.add(run.status()));
        return new Report(null, changed, actions, null);
    }

    /** When the next action ends if nothing intervenes, or {@link Timer#NEVER}. */
    public long nextEnd() {
        long next = Timer.NEVER;
        for (Run run : running.values()) {
            next = Math.min(next, Math.min(run.endsAt(), abandonedAt()));
        }
        return next;
    }

    private Task plan(Start start) {
        if (behavior.refused().contains(start.type())) {
            throw new IllegalArgumentException(start.type() + " is switched off");
        }
        if (running.size() >= MAX_RUNNING) {
            throw new IllegalArgumentException("the robot does at most " + MAX_RUNNING + " actions at a time");
        }
        Task task = skills.plan(start.type(), start.inputs());
        for (Run other : running.values()) {
            if (task.needsWheels() && other.task.needsWheels()) {
                throw new IllegalArgumentException("the robot is busy with " + other.start.type());
            }
        }
        return task;
    }

    private void advance(long now) {
        for (Run run : List.copyOf(running.values())) {
            long until = Math.min(now, Math.min(run.endsAt(), abandonedAt()));
            run.progress = run.task.millis == 0 ? 1 : (double) (until - run.since) / run.task.millis;
            run.task.advance(run.progress);
            if (run.progress >= 1) {
                Task.Result result = run.task.finish();
                end(
                        run,
                        result.success() ? ActionState.SUCCEEDED : ActionState.FAILED,
                        result.outputs(),
                        result.message());
            } else if (until >= run.stopsAt) {
                end(run, ActionState.CANCELED, Map.of(), "");
            } else if (until >= abandonedAt()) {
                end(run, ActionState.FAILED, Map.of(), "the robot stopped, because heartbeats ceased");
            }
        }
    }

    private long abandonedAt() {
        return heardAt + behavior.stopAfterMillis();
    }

    private void end(Run run, ActionState state, Map<String, @Nullable Object> outputs, String message) {
        run.task.stop();
        running.remove(run.start.id());
        ActionStatus status = new ActionStatus(run.start.id(), state, null, outputs, message);
        remember(status);
        unreported.add(status);
        observer.ended(run.start, status);
    }

    private void remember(ActionStatus status) {
        ended.put(status.id(), status);
        if (ended.size() > ENDED_KEPT) {
            ended.remove(ended.keySet().iterator().next());
        }
    }

    private boolean reportAgain(String id) {
        ActionStatus status = ended.get(id);
        return status != null && unreported.add(status);
    }

    private Map<String, Object> telemetry() {
        Map<String, Object> values = body.telemetry();
        values.putAll(sensed);
        return values;
    }

    private Answer superseded() {
        return Answer.refused("another process has taken the robot over, with epoch " + epoch);
    }
}
