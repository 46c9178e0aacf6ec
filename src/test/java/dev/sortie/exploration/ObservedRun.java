package dev.sortie.exploration;

import dev.sortie.engine.Program;
import dev.sortie.engine.TreeState;
import dev.sortie.mission.checkpoint.HistoryEntry;
import dev.sortie.script.Values;
import dev.sortie.simulation.DryRun;
import dev.sortie.simulation.RunListener;
import dev.sortie.simulation.Scenario;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;

/** One simulation, and what rules can read after its last tick, worked out from the entries that a mission's record has. */
final class ObservedRun implements RunListener {
    /** One start of an action. */
    static final class Started {
        final String type;
        final long atMs;
        boolean open = true;
        boolean succeeded;

        /** If it was halted while it ran. */
        long haltedAt = -1;

        Started(String type, long atMs) {
            this.type = type;
            this.atMs = atMs;
        }
    }

    /** By the number of the run. */
    final Map<Long, Started> starts = new TreeMap<>();

    final Map<String, Object> telemetry = new HashMap<>();
    final BitSet sent = new BitSet();
    final TreeState tree;
    boolean canceled;

    private final boolean endedWithTick;
    private long lastTickAt = -1;
    private long lastEntryAt = -1;

    ObservedRun(Program program, Scenario scenario) {
        DryRun run = new DryRun(program, scenario, this);
        run.advance(Integer.MAX_VALUE);
        tree = run.state();
        endedWithTick = lastEntryAt <= lastTickAt;
        scenario.conditions().forEach((key, changes) -> changes.forEach(change -> telemetry.put(key, change.value())));
        scenario.telemetry().forEach(write -> telemetry.put(write.key(), write.value()));
    }

    @Override
    public void began(TreeState state) {}

    @Override
    public void ticked(long atMs) {
        lastTickAt = atMs;
    }

    @Override
    public void entry(long atMs, HistoryEntry entry) {
        if (entry instanceof HistoryEntry.Start start) {
            sent.set(start.node());
            starts.put(start.run(), new Started(start.type(), atMs));
        } else if (entry instanceof HistoryEntry.Result result) {
            starts.get(result.run()).open = false;
            starts.get(result.run()).succeeded = result.success();
        } else if (entry instanceof HistoryEntry.Halt halt && starts.get(halt.run()).open) {
            starts.get(halt.run()).open = false;
            starts.get(halt.run()).haltedAt = atMs;
        } else if (entry instanceof HistoryEntry.Given) {
            canceled = true;
            lastEntryAt = atMs;
        }
    }

    /** The names of the rules that the end of the run breaks. */
    List<String> broken(List<RandomCase.Rule> rules) {
        if (tree.error() != null) {
            return List.of(Exploration.ERROR);
        }
        return rules.stream()
                .filter(rule -> (rule.atEnd() ? tree.isOver() : endedWithTick)
                        && !rule.claim().test().test(this::value))
                .map(RandomCase.Rule::name)
                .toList();
    }

    double value(String name) {
        String subject = StringUtils.substringAfter(name, '.');
        List<Started> runs =
                starts.values().stream().filter(run -> run.type.equals(subject)).toList();
        return Values.number(
                switch (StringUtils.substringBefore(name, '.')) {
                    case "started" -> !runs.isEmpty();
                    case "running" -> runs.stream().anyMatch(run -> run.open);
                    case "succeeded" -> !runs.isEmpty() && runs.get(runs.size() - 1).succeeded;
                    case "mission" -> canceled;
                    case "robot" -> telemetry.get(subject);
                    default -> tree.blackboard().get(name);
                });
    }
}
