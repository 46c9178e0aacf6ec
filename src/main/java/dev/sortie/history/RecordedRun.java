package dev.sortie.history;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sortie.archive.Recipes;
import dev.sortie.common.CpuBudget;
import dev.sortie.common.Json;
import dev.sortie.common.Refusal;
import dev.sortie.engine.Interruptions;
import dev.sortie.engine.Program;
import dev.sortie.memory.Work;
import dev.sortie.mission.checkpoint.HistoryEntry;
import dev.sortie.model.MissionSummary;
import dev.sortie.script.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * All that went into an ended mission's tree, and what came out.
 *
 * @param steps without the ticks that changed nothing
 * @param blackboard as it was in the end
 */
public record RecordedRun(
        MissionSummary summary,
        Recipes.Body recipe,
        Program program,
        List<Step> steps,
        Map<String, Object> blackboard) {
    public static final int MAX_STEPS = 20_000;

    /** The approximate limit on the values in the steps, in characters of JSON. */
    private static final int MAX_WEIGHT = 4 << 20;

    private static final int BYTES_OF_A_STEP = 200;

    /**
     * A tick, or an input and the halts that it caused.
     *
     * @param time the tree's
     * @param input null for a tick
     * @param restarting whether a preemption has halted a {@code Restartable}'s child, and is not over
     */
    public record Step(long time, @Nullable HistoryEntry input, List<Command> commands, boolean restarting) {}

    /** {@code inputs} is null for a halt. {@code atOnce} marks a leaf that nothing provided. */
    public record Command(String type, long run, @Nullable Map<String, @Nullable Object> inputs, boolean atOnce) {}

    static RecordedRun of(MissionRecord record, Recipes.Body recipe, CpuBudget cpu) {
        if (!record.summary.state().isFinal()) {
            throw unfit("it is " + record.summary.state() + ", and has yet to end.");
        }
        Playback playback = new Playback(record);
        Collector collector = new Collector(playback);
        if (!cpu.run(() -> playback.step(collector), playback::isOver)) {
            throw unfit("its record is too long.");
        }
        String lack = ObjectUtils.firstNonNull(
                playback.loss(),
                playback.truncation(),
                playback.difference() == null ? null : "Its replay differs from its record.");
        if (lack != null) {
            throw unfit(StringUtils.uncapitalize(lack));
        }
        if (playback.ticks() == 0) {
            throw unfit("it never started.");
        }
        return new RecordedRun(
                record.summary, recipe, record.program, collector.steps, playback.original.tree.blackboard());
    }

    public static Refusal unfit(String reason) {
        return Refusal.conflict("The mission cannot be saved as a test: " + reason);
    }

    private static final class Collector implements Playback.Listener {
        final List<Step> steps = new ArrayList<>();
        private final Playback playback;
        private long weight;

        Collector(Playback playback) {
            this.playback = playback;
        }

        @Override
        public void ticked() {
            add(null, playback.original.issued);
        }

        @Override
        public void applied(HistoryEntry entry) {
            if (entry instanceof HistoryEntry.Restore) {
                throw unfit("it went on from a retry or with another tree, and a test begins at the start.");
            }
            if (entry instanceof HistoryEntry.Write write) {
                weigh(write.entries());
            } else if (entry instanceof HistoryEntry.Telemetry telemetry) {
                weigh(telemetry.values());
            } else if (entry instanceof HistoryEntry.Result result) {
                weigh(result.outputs());
                weight += result.message().length();
            }
            if (entry instanceof HistoryEntry.Input) {
                add(entry, TreeEffects.halts(entry) ? playback.original.issued : List.of());
            }
        }

        private void weigh(Map<String, @Nullable Object> values) {
            weight += Json.weight(values);
            Work.count(Values.bytesOfEach(values));
        }

        private void add(@Nullable HistoryEntry input, List<TreeCommand> issued) {
            List<Command> commands = new ArrayList<>();
            for (TreeCommand command : issued) {
                weigh(requireNonNullElse(command.inputs(), Map.of()));
                weight += BYTES_OF_A_STEP;
                commands.add(new Command(
                        requireNonNull(command.start() != null ? command.start() : command.halt()),
                        command.run(),
                        command.inputs(),
                        command.standIn()));
            }
            if (steps.size() == MAX_STEPS || weight > MAX_WEIGHT) {
                throw unfit("it passes the limit of " + MAX_STEPS + " ticks and inputs, or of " + (MAX_WEIGHT >> 20)
                        + " MiB of values.");
            }
            Work.count((1L + commands.size()) * BYTES_OF_A_STEP);
            Interruptions interruptions = playback.original.tree.interruptionState();
            steps.add(new Step(
                    playback.time(),
                    input,
                    commands,
                    interruptions != null && interruptions.mode() == Interruptions.Mode.RESTARTING));
        }
    }
}
