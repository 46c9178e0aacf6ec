package dev.sortie.simulation;

import dev.sortie.common.CpuBudget;
import dev.sortie.engine.Programs;
import dev.sortie.engine.TreeState;
import dev.sortie.tree.Sources;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Runs scenarios on the calling thread, within a budget of CPU time. */
public final class Simulator {
    public static final Duration BUDGET = Duration.ofSeconds(10);

    /** What stands for a mission's id in a dry run's log. */
    public static final String MISSION_ID = "simulation";

    /** {@code tree} is as the run left it. It has the program, and each node's {@linkplain TreeState#counters counters}. */
    public record Finished(SimulationResult result, TreeState tree) {}

    private final Programs programs;
    private final Duration budget;

    public Simulator(Programs programs, Duration budget) {
        this.programs = programs;
        this.budget = budget;
    }

    public SimulationResult run(Sources sources, Scenario scenario) {
        return simulate(sources, scenario, null).result();
    }

    /** Throws {@link InvalidTreeException}, or a {@link Refusal} if the scenario does not fit the tree. */
    public Finished simulate(Sources sources, Scenario scenario, @Nullable RunListener listener) {
        BoundScenario bound = BoundScenario.of(programs, sources, scenario);
        DryRun run = new DryRun(bound.program(), scenario, listener);
        CpuBudget cpu = new CpuBudget(budget);
        if (!cpu.runBatches(run::advance, run::isOver)) {
            run.abort("The simulation used up its " + budget.toSeconds() + " s of CPU time. Lower maxTicks.");
        }
        return new Finished(run.result(cpu.elapsedNanos(), bound.diagnostics()), run.state());
    }
}
