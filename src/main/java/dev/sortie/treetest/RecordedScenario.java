package dev.sortie.treetest;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sortie.common.Json;
import dev.sortie.engine.Interruption;
import dev.sortie.history.RecordedRun;
import dev.sortie.mission.checkpoint.HistoryEntry;
import dev.sortie.model.MissionOptions;
import dev.sortie.model.MissionState;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Turns a recorded run into a scenario. Times are the tree's, so pauses leave no trace. A mission may tick several times
 * in a millisecond and a simulation cannot, so each tick gets a millisecond of its own, and each input that of the tick
 * that saw it.
 */
final class RecordedScenario {
    /** An action that was halted gets this long past its halt. */
    private static final long LONG_AFTER_MS = 3_600_000;

    private static final int LONGEST_PERIOD_MS = 10_000;

    enum Timing {
        /** At the mission's tick period, which is short to read and nearly always gives the same commands. */
        PERIODIC,
        /** The recorded ticks. One that has to be put off delays no other. */
        EXACT,
        /** The recorded ticks. One that has to be put off delays all that follow, so that no timer comes late. */
        EXACT_GAPS
    }

    private final RecordedRun run;
    private final Timing timing;
    private final UsedKeys used;
    private final Map<String, @Nullable Object> blackboard = new LinkedHashMap<>();
    private final Map<String, List<Map<String, Object>>> actions = new TreeMap<>();
    private final Map<String, List<Object>> timelines = new LinkedHashMap<>();
    private final List<Long> ticks = new ArrayList<>();
    private final List<RecordedRun.Step> unseen = new ArrayList<>();
    private final Map<Long, Attempt> running = new HashMap<>();
    private final List<Attempt> stopping = new ArrayList<>();
    private @Nullable Long timeoutMs;
    private @Nullable Long preemptedAt;
    private boolean restarting;
    private long offset;
    private long now = -1;

    /** {@code since} is its start, or once it is stopping its halt. */
    private record Attempt(long since, Map<String, Object> script) {}

    private RecordedScenario(RecordedRun run, Timing timing) {
        this.run = run;
        this.timing = timing;
        used = new UsedKeys(run.program(), Set.of());
    }

    /** The scenario's fields, as a test file has them. */
    static Map<String, Object> of(RecordedRun run, Timing timing) {
        RecordedScenario scenario = new RecordedScenario(run, timing);
        run.steps().forEach(scenario::take);
        if (!scenario.unseen.isEmpty()) {
            scenario.advance(scenario.unseen.get(scenario.unseen.size() - 1).time());
        }
        return scenario.fields();
    }

    private void take(RecordedRun.Step step) {
        if (step.input() == null) {
            advance(step.time());
            takeCommands(step);
            return;
        }
        // In a simulation, the time in which another mission has the robot takes up one tick.
        if (step.input() instanceof HistoryEntry.Interrupt interrupt
                && interrupt.kind() == Interruption.PROCEED
                && unseen.stream().anyMatch(RecordedRun.Step::restarting)) {
            advance(step.time());
        }
        unseen.add(step);
    }

    private void advance(long time) {
        offset = now < 0 ? -time : offset;
        now = Math.max(now + 1, time + offset);
        offset = timing == Timing.EXACT_GAPS ? now - time : offset;
        ticks.add(now);
        for (RecordedRun.Step step : unseen) {
            apply(requireNonNull(step.input()));
            takeCommands(step);
        }
        unseen.clear();
    }

    private void takeCommands(RecordedRun.Step step) {
        restarting = step.restarting();
        for (RecordedRun.Command command : step.commands()) {
            if (command.inputs() != null) {
                Map<String, Object> script = new LinkedHashMap<>(Map.of("ms", command.atOnce() ? 0 : LONG_AFTER_MS));
                actions.computeIfAbsent(command.type(), unused -> new ArrayList<>())
                        .add(script);
                running.put(command.run(), new Attempt(now, script));
                continue;
            }
            Attempt halted = running.remove(command.run());
            if (halted != null) {
                halted.script().put("ms", (1 + (now - halted.since()) / LONG_AFTER_MS) * LONG_AFTER_MS);
                stopping.add(new Attempt(now, halted.script()));
            }
        }
    }

    private void apply(HistoryEntry input) {
        if (input instanceof HistoryEntry.Write write && now == 0) {
            blackboard.putAll(Json.plain(usedEntries(write.entries())));
        } else if (input instanceof HistoryEntry.Write write) {
            addEach("writes", usedEntries(write.entries()));
        } else if (input instanceof HistoryEntry.Telemetry telemetry) {
            addEach("telemetry", telemetry.values());
        } else if (input instanceof HistoryEntry.Result result) {
            finish(result);
        } else if (input instanceof HistoryEntry.Interrupt interrupt) {
            interrupt(interrupt.kind());
        } else {
            interrupt(Interruption.CANCEL);
        }
    }

    /** A test would take the entries that the tree does not use for typing mistakes. */
    private Map<String, @Nullable Object> usedEntries(Map<String, @Nullable Object> entries) {
        Map<String, @Nullable Object> kept = new LinkedHashMap<>(entries);
        kept.keySet().removeIf(key -> !used.has(key, false));
        return kept;
    }

    private void finish(HistoryEntry.Result result) {
        Attempt attempt = running.remove(result.run());
        if (attempt == null) {
            return;
        }
        attempt.script().put("ms", now - attempt.since());
        if (!result.success()) {
            attempt.script().put("status", "FAILURE");
            attempt.script().put("message", result.message());
        }
        if (!result.outputs().isEmpty()) {
            attempt.script().put("outputs", Json.plain(result.outputs()));
        }
    }

    private void interrupt(Interruption kind) {
        switch (kind) {
            case CANCEL -> {
                if (run.summary().state() == MissionState.CANCELED) {
                    add("operator", "command", "cancel");
                } else if (timeoutMs == null) {
                    // A lost robot halts a tree just as a timeout does.
                    timeoutMs = now;
                }
            }
            case FORCE -> {
                // The robot never confirmed these, so no clean-up began.
                stopping.forEach(halted -> halted.script().put("stopMs", now - halted.since() + LONG_AFTER_MS));
                add("operator", "command", "force-cancel");
            }
            case PREEMPT, PREEMPT_AT_ONCE -> preemptedAt = requireNonNullElse(preemptedAt, now);
            case PROCEED -> {
                // To a tree that it does not restart, a preemption is a pause.
                if (restarting && preemptedAt != null) {
                    timeline("preemptions").add(new TreeMap<>(Map.of("atMs", preemptedAt, "ms", 1)));
                    if (timing != Timing.PERIODIC) {
                        // After a failed clean-up, an operator had to let the mission go on.
                        add("operator", "command", "resume");
                    }
                }
                preemptedAt = null;
            }
            case STOPS_CONFIRMED -> {
                stopping.forEach(halted -> halted.script().put("stopMs", now - halted.since()));
                stopping.clear();
            }
        }
    }

    private void addEach(String timeline, Map<String, @Nullable Object> values) {
        Json.plain(values).forEach((key, value) -> add(timeline, "key", key).put("value", value));
    }

    private Map<String, @Nullable Object> add(String timeline, String field, String value) {
        Map<String, @Nullable Object> event = new LinkedHashMap<>(Map.of("atMs", now));
        event.put(field, value);
        timeline(timeline).add(event);
        return event;
    }

    private List<Object> timeline(String name) {
        return timelines.computeIfAbsent(name, unused -> new ArrayList<>());
    }

    private Map<String, Object> fields() {
        int period = timing == Timing.PERIODIC ? run.summary().tickPeriodMs() : LONGEST_PERIOD_MS;
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("tickPeriodMs", period);
        // Twice the length, so that the test still fits after a change to the tree.
        fields.put("maxTicks", 2 * (now / period + ticks.size()) + 1000);
        fields.put("blackboard", blackboard);
        fields.put("actions", actions);
        fields.put("conditions", standIns());
        fields.putAll(timelines);
        if (timelines.containsKey("preemptions")) {
            fields.put("onPreempt", "resume");
        }
        if (timeoutMs != null) {
            fields.put("timeoutMs", timeoutMs);
        }
        if (now >= MissionOptions.DEFAULT.cleanupTimeoutMs()) {
            fields.put("cleanupTimeoutMs", 2 * now);
        }
        if (timing != Timing.PERIODIC) {
            fields.put("ticksAtMs", ticks);
        }
        fields.values().removeIf(value -> value instanceof Map<?, ?> map && map.isEmpty());
        return fields;
    }

    /** The conditions that a simulated robot did not know, and that so always held. */
    private Map<String, Boolean> standIns() {
        Map<String, Boolean> conditions = new TreeMap<>();
        for (int id = 1; id <= run.program().size(); id++) {
            NodeModel model = run.program().definition(id).model();
            if (model.has(NodeModel.Trait.STAND_IN) && model.kind() == NodeKind.CONDITION) {
                conditions.put(model.id(), true);
            }
        }
        return conditions;
    }
}
