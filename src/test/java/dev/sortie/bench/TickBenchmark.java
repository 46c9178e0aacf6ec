package dev.sortie.bench;

import dev.sortie.engine.Program;
import dev.sortie.engine.RecordedCommands;
import dev.sortie.engine.Ticker;
import dev.sortie.engine.TreeState;
import dev.sortie.simulation.DryRun;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/** The time and the allocation of one tick. The arguments are JMH's: {@code oneTree -p workload=wide}. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(value = 1, jvmArgsAppend = "-Xmx1g")
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 4, time = 1)
public class TickBenchmark {
    private static final int BATCH = 1000;
    private static final int MISSIONS = 20_000;

    public static void main(String[] arguments) throws RunnerException, CommandLineOptionException {
        CommandLineOptions given = new CommandLineOptions(arguments);
        OptionsBuilder options = new OptionsBuilder();
        if (given.getIncludes().isEmpty()) {
            options.include(TickBenchmark.class.getName());
        }
        new Runner(options.parent(given)
                        .addProfiler(GCProfiler.class)
                        .shouldFailOnError(true)
                        .build())
                .run();
    }

    /** One tree, with every skip turned off. */
    @Benchmark
    @OperationsPerInvocation(BATCH)
    public void oneTree(OneTree tree) {
        tree.run.advance(BATCH);
    }

    /** Many missions in turn, so that each state has left the nearer caches by its next tick. */
    @Benchmark
    @OperationsPerInvocation(MISSIONS)
    public void fleet(Fleet fleet) {
        fleet.now += 10;
        for (TreeState state : fleet.states) {
            fleet.ticker.tick(state, fleet.now);
        }
    }

    @State(Scope.Thread)
    public static class OneTree {
        @Param({"small", "patrol", "wide", "deep", "scripts", "churn", "mixed11", "mixed12", "mixed13"})
        public String workload;

        DryRun run;

        @Setup
        public void start() {
            Workloads.runEveryNodeType();
            run = Workloads.start(workload);
        }

        @TearDown
        public void checkThatItNeverEnded() {
            // Loading an assertion library here would count as the last iteration's allocation.
            if (run.isOver()) {
                throw new IllegalStateException("The workload ended, so that nothing was timed");
            }
        }
    }

    @State(Scope.Thread)
    public static class Fleet {
        final Ticker ticker = new Ticker();
        final TreeState[] states = new TreeState[MISSIONS];
        long now;

        @Setup
        public void start() throws IOException {
            Workloads.runEveryNodeType();
            Program program = Workloads.fleet();
            Arrays.setAll(states, unused -> new TreeState(program, new RecordedCommands(), true));
        }
    }
}
