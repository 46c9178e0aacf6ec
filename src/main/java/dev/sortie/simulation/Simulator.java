package dev.sortie.simulation;

import dev.sortie.common.CpuBudget;
import dev.sortie.engine.Programs;
import dev.sortie.tree.Sources;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/** Runs scenarios on the calling thread, within a budget of CPU time. */
public final class Simulator {
    public static final Duration BUDGET = Duration.ofSeconds(10);

    private final Programs programs;
    private final Duration budget;

    public Simulator(Programs programs, Duration budget) {
        this.programs = programs;
        this.budget = budget;
    }

    public SimulationResult run(Sources sources, Scenario scenario) {
        Programs.Checked checked = programs.check(sources, scenario.target());
        DryRun run = new DryRun(checked.require(), scenario);
        CpuBudget cpu = new CpuBudget(budget);
        if (!cpu.runBatches(run::advance, run::isOver)) {
            run.abort("The simulation used up its " + budget.toSeconds() + " s of CPU time. Lower maxTicks.");
        }
        return run.result(cpu.elapsedNanos(), checked.diagnostics(suppliedKeys(scenario)));
    }

    private static Set<String> suppliedKeys(Scenario scenario) {
        Set<String> keys = new HashSet<>(scenario.blackboard().keySet());
        scenario.writes().forEach(write -> keys.add(write.key()));
        return keys;
    }
}
