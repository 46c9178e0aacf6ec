package dev.sortie.mission.action;

import dev.sortie.common.Json;
import dev.sortie.engine.ActionTarget;
import dev.sortie.engine.TreeState;
import dev.sortie.mission.action.Attempt.Intent;
import dev.sortie.mission.checkpoint.Checkpoint;
import dev.sortie.model.MissionView;
import dev.sortie.script.ScriptException;
import dev.sortie.script.Values;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The latest attempt at each of a mission's open actions. Their inputs are counted and limited, because they outlive
 * the entries that they came from, and a checkpoint has a copy for each action even if all share one value.
 */
public final class Attempts {
    /** The most that the inputs may weigh together. Even the smallest heap has room for two of the largest values. */
    public static final long MAX_INPUT_WEIGHT =
            Math.max(2L * Values.MAX_WEIGHT + 1024, Runtime.getRuntime().maxMemory() / 48);

    /** The shared empty map saves memory in a mission that starts nothing. */
    private Map<Long, Attempt> byRun = Map.of();

    private long inputWeight;

    public List<Checkpoint.OpenAction> toCheckpoint() {
        return byRun.values().stream().map(Attempt::toCheckpoint).toList();
    }

    public boolean isEmpty() {
        return byRun.isEmpty();
    }

    public boolean any(MissionView.Phase phase) {
        // A plain loop, since this is asked after every tick of a mission that has a robot.
        for (Attempt attempt : byRun.values()) {
            if (attempt.phase() == phase) {
                return true;
            }
        }
        return false;
    }

    public boolean any(ActionTarget target) {
        return !matching(attempt -> attempt.node().target() == target).isEmpty();
    }

    public @Nullable String obstacle() {
        return matching(attempt -> attempt.obstacle() != null).stream()
                .findFirst()
                .map(Attempt::obstacle)
                .orElse(null);
    }

    /** Whether one that the tree has halted has yet to stop. */
    public boolean anyHalting() {
        return !matching(attempt -> attempt.intent == Intent.HALT).isEmpty();
    }

    /** Whether the tree still waits for one. */
    public boolean anyWanted() {
        return !matching(attempt -> attempt.intent != Intent.HALT).isEmpty();
    }

    @Nullable
    Attempt find(long run) {
        return byRun.get(run);
    }

    boolean isOpen(Attempt attempt) {
        return byRun.get(attempt.run()) == attempt;
    }

    /** A copy, so that the caller may add and remove attempts. */
    List<Attempt> matching(Predicate<Attempt> test) {
        return byRun.isEmpty()
                ? List.of()
                : byRun.values().stream().filter(test).toList();
    }

    /** {@code action} must not add or remove attempts. */
    void forEach(Consumer<Attempt> action) {
        byRun.values().forEach(action);
    }

    /** Throws {@link ScriptException}, which ends the tick with an error, if there is no room for these inputs too. */
    void requireRoom(Map<String, Object> inputs) {
        if (inputWeight + Json.weight(inputs) > MAX_INPUT_WEIGHT) {
            throw new ScriptException(
                    "the inputs of the open actions would grow past the limit of " + (MAX_INPUT_WEIGHT >> 20) + " MiB");
        }
    }

    /** Takes the place of the run's earlier attempt. Its inputs are counted with the tree's memory. */
    void put(Attempt attempt, TreeState tree) {
        byRun = byRun.isEmpty() ? new LinkedHashMap<>() : byRun;
        count(byRun.put(attempt.run(), attempt), tree, -1);
        count(attempt, tree, 1);
    }

    void remove(long run, TreeState tree) {
        count(byRun.remove(run), tree, -1);
    }

    Collection<Attempt> removeAll(TreeState tree) {
        Collection<Attempt> all = byRun.values();
        byRun = Map.of();
        all.forEach(attempt -> count(attempt, tree, -1));
        return all;
    }

    private void count(@Nullable Attempt attempt, TreeState tree, long sign) {
        if (attempt != null) {
            inputWeight += sign * Json.weight(attempt.inputs());
            tree.board().addBytes(sign * Values.bytesOfEach(attempt.inputs()));
        }
    }
}
