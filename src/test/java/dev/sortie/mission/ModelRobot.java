package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.robot.Answer;
import dev.sortie.robot.Report;
import dev.sortie.robot.Start;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A robot that keeps to the protocol on simulated time, and checks what is asked of it. */
final class ModelRobot {
    static final List<String> ACTIONS = List.of("Drive", "Dock", "Lift");
    static final List<String> CONDITIONS = List.of("PathClear", "Charged");
    static final long NEVER = -1;

    static final class Run {
        final Start start;
        final int boot;
        Report.ActionState state = Report.ActionState.RUNNING;
        boolean forgotten;

        Run(Start start, int boot) {
            this.start = start;
            this.boot = boot;
        }

        boolean isRunning() {
            return state == Report.ActionState.RUNNING;
        }
    }

    /** Every action that it ever started, in order. */
    final Map<String, Run> runs = new LinkedHashMap<>();

    final Map<String, Object> telemetry = new HashMap<>(Map.of("PathClear", true, "Charged", true, "battery", 80.0));
    final List<ModelNetwork.Line> lines = new ArrayList<>();
    List<String> actions = ACTIONS;
    Map<String, List<Report.LeafPort>> ports = Map.of();

    /** Without one, it keeps the ids that it has started across reboots. */
    boolean reportsBootId = true;

    boolean reachable = true;
    Answer refusal;
    LongSupplier actionMillis = () -> NEVER;
    LongSupplier stopMillis = () -> 0;
    BooleanSupplier succeeds = () -> true;
    Predicate<Start> breaksLinkOn = start -> false;

    /** For how long it remembers an ended action. */
    long memoryMillis = NEVER;

    /** For how long it goes on without heartbeats. */
    long patienceMillis = NEVER;

    /** Whether a mission's tree may run two actions at once. */
    Predicate<String> runsInParallel = mission -> true;

    Consumer<Run> whenStarted = run -> {};
    Consumer<Run> whenEnded = run -> {};

    private final World world;
    private final List<Report.ActionStatus> ended = new ArrayList<>();
    private int boot;
    private long epoch;
    private long heardAt;

    ModelRobot(World world) {
        this.world = world;
    }

    List<Run> running() {
        return runs.values().stream().filter(Run::isRunning).toList();
    }

    List<String> startedTypes() {
        return runs.values().stream().map(run -> run.start.type()).toList();
    }

    void set(String key, Object value) {
        Object unused = value == null ? telemetry.remove(key) : telemetry.put(key, value);
        send(new Report(null, Collections.singletonMap(key, value), List.of(), null));
    }

    void setAll(Map<String, Object> values) {
        telemetry.putAll(values);
        send(new Report(null, values, List.of(), null));
    }

    /** Ends the one action that runs. */
    void finish(Report.ActionState state, Map<String, Object> outputs, String message) {
        assertThat(running()).hasSize(1);
        Run run = running().get(0);
        end(run, new Report.ActionStatus(run.start.id(), state, null, outputs, message));
    }

    void succeed() {
        finish(Report.ActionState.SUCCEEDED, Map.of(), "");
    }

    void dropLinks() {
        List.copyOf(lines).forEach(ModelNetwork.Line::cut);
    }

    void reboot() {
        dropLinks();
        running().forEach(run -> run.state = Report.ActionState.CANCELED);
        ended.clear();
        boot++;
    }

    /** Returns false if the epoch is too low. */
    boolean admits(long claimed) {
        epoch = Math.max(epoch, claimed);
        return claimed == epoch;
    }

    Report completeReport() {
        List<Report.Leaf> leaves = Stream.concat(
                        actions.stream()
                                .map(id -> new Report.Leaf(id, Report.Leaf.ACTION, ports.getOrDefault(id, List.of()))),
                        CONDITIONS.stream().map(id -> new Report.Leaf(id, Report.Leaf.CONDITION, List.of())))
                .toList();
        return new Report(
                leaves,
                telemetry,
                Stream.concat(
                                ended.stream(),
                                running().stream().map(run -> Report.ActionStatus.of(run.start.id(), run.state, "")))
                        .toList(),
                reportsBootId ? "boot-" + boot : null);
    }

    /** Whether it ran this id before it rebooted, and so refuses it. */
    boolean refusesRepeat(String id) {
        Run earlier = runs.get(id);
        return earlier != null && !earlier.forgotten && earlier.boot != boot && !reportsBootId;
    }

    Answer start(Start start) {
        Run earlier = runs.get(start.id());
        if (!admits(start.epoch()) || (start.bootId() != null && !start.bootId().equals("boot-" + boot))) {
            return Answer.refused("not for this robot");
        }
        if (earlier != null && !earlier.forgotten && (earlier.boot == boot || !reportsBootId)) {
            return earlier.boot == boot ? Answer.ACCEPTED : Answer.refused("started before");
        }
        if (refusal != null) {
            return refusal;
        }
        assertThat(earlier).as("%s is started twice", start.id()).isNull();
        assertThat(running())
                .as("another mission's action runs when %s starts", start.id())
                .allMatch(run -> run.start.missionId().equals(start.missionId()));
        assertThat(running().isEmpty() || runsInParallel.test(start.missionId()))
                .as("%s overlaps the action before it", start.id())
                .isTrue();
        Run run = new Run(start, boot);
        runs.put(start.id(), run);
        whenStarted.accept(run);
        heard();
        watchHeartbeats(run);
        send(Report.ActionStatus.of(start.id(), Report.ActionState.RUNNING, ""));
        endAfter(
                actionMillis.getAsLong(),
                run,
                succeeds.getAsBoolean() ? Report.ActionState.SUCCEEDED : Report.ActionState.FAILED);
        return Answer.ACCEPTED;
    }

    Answer cancel(String id, long claimed) {
        Run run = runs.get(id);
        if (!admits(claimed)) {
            return Answer.refused("old epoch");
        }
        if (run == null || !run.isRunning()) {
            return Answer.UNKNOWN;
        }
        endAfter(stopMillis.getAsLong(), run, Report.ActionState.CANCELED);
        return Answer.ACCEPTED;
    }

    void send(Report.ActionStatus status) {
        send(new Report(null, Map.of(), List.of(status), null));
    }

    void heard() {
        heardAt = world.now();
    }

    private void watchHeartbeats(Run run) {
        if (patienceMillis != NEVER && run.isRunning()) {
            if (world.now() - heardAt >= patienceMillis) {
                end(run, Report.ActionStatus.of(run.start.id(), Report.ActionState.FAILED, "heartbeats ceased"));
            } else {
                world.after(heardAt + patienceMillis - world.now(), () -> watchHeartbeats(run));
            }
        }
    }

    private void send(Report report) {
        lines.forEach(line -> line.report(report));
    }

    private void endAfter(long millis, Run run, Report.ActionState state) {
        if (millis != NEVER) {
            world.after(millis, () -> end(run, Report.ActionStatus.of(run.start.id(), state, "")));
        }
    }

    private void end(Run run, Report.ActionStatus status) {
        if (run.isRunning()) {
            run.state = status.state();
            whenEnded.accept(run);
            ended.add(status);
            if (memoryMillis != NEVER) {
                world.after(memoryMillis, () -> run.forgotten = ended.remove(status));
            }
            send(status);
        }
    }
}
