package dev.sortie.simulation;

import dev.sortie.engine.Programs;
import dev.sortie.tree.Sources;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/** Runs scenarios on the calling thread, within a budget of CPU time. */
public final class Simulator {
    public static final Duration BUDGET = Duration.ofSeconds(10);

    /** Between slices the thread yields, so that a tick loop that wants the core gets it. */
    private static final long SLICE_NANOS = 250_000;

    private static final int SLICES_BETWEEN_CHECKS = 64;
    private static final int MAX_BATCH = 1 << 16;

    private final Programs programs;
    private final Duration budget;

    public Simulator(Programs programs, Duration budget) {
        this.programs = programs;
        this.budget = budget;
    }

    @SuppressWarnings("ThreadPriorityCheck") // No result depends on the yield.
    public SimulationResult run(Sources sources, Scenario scenario) {
        Programs.Checked checked = programs.check(sources, scenario.target());
        DryRun run = new DryRun(checked.require(), scenario);
        long cpuLimit = Long.MIN_VALUE;
        long elapsed = 0;
        int batch = 1;
        for (int slices = 1; !run.isOver(); slices++) {
            long began = System.nanoTime();
            run.advance(batch);
            long took = System.nanoTime() - began;
            elapsed += took;
            batch = took < SLICE_NANOS ? Math.min(batch * 2, MAX_BATCH) : Math.max(1, batch - batch / 4);
            if (took >= SLICE_NANOS) {
                Thread.yield();
            }
            if (slices % SLICES_BETWEEN_CHECKS == 0 && !run.isOver()) {
                long cpu = Threads.BEAN.getCurrentThreadCpuTime();
                cpuLimit = cpuLimit == Long.MIN_VALUE ? cpu + budget.toNanos() : cpuLimit;
                if (cpu > cpuLimit || Thread.currentThread().isInterrupted()) {
                    run.abort("The simulation used up its " + budget.toSeconds() + " s of CPU time. Lower maxTicks.");
                }
            }
        }
        return run.result(elapsed, checked.diagnostics(suppliedKeys(scenario)));
    }

    private static Set<String> suppliedKeys(Scenario scenario) {
        Set<String> keys = new HashSet<>(scenario.blackboard().keySet());
        scenario.writes().forEach(write -> keys.add(write.key()));
        return keys;
    }

    /** Loaded only by a run that is long enough to be checked, since that takes longer than most runs. */
    private static final class Threads {
        static final ThreadMXBean BEAN = ManagementFactory.getThreadMXBean();
    }
}
