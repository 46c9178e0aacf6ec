package dev.sortie.memory;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** Runs tasks as {@link Work}: with their memory counted, and the heavy ones in turn. */
public final class Workers {
    /** How long after it was handed in a heavy task still waits for its turn. */
    private static final long PATIENCE_NANOS = Duration.ofSeconds(1).toNanos();

    private final MemoryBudget budget;
    private final int heavyAtOnce;
    private final Turns turns;
    private final Pace pace;

    public Workers(MemoryBudget budget, int heavyAtOnce, Pace pace) {
        this.pace = pace;
        this.budget = budget;
        this.heavyAtOnce = heavyAtOnce;
        turns = new Turns(heavyAtOnce);
    }

    public int heavyAtOnce() {
        return heavyAtOnce;
    }

    /** A task whose wait for a turn is measured from now. */
    public <T> Supplier<T> counted(Supplier<T> task) {
        Work work = patientWork();
        return () -> work.run(task);
    }

    /** The same for a further piece of an answer that has begun. It has had its rest. */
    public <T> Supplier<T> continued(Supplier<T> task) {
        Work work = new Work(budget, turns, rest -> {}, System.nanoTime() + PATIENCE_NANOS, false);
        return () -> work.run(task);
    }

    public Executor patient(Executor threads) {
        return running(threads, this::patientWork);
    }

    /** For threads that must stay free: a heavy task that finds no turn is refused at once. */
    public Executor impatient(Executor threads) {
        return running(threads, () -> new Work(budget, turns, rest -> {}, System.nanoTime(), false));
    }

    /** For recovery, which is never refused. Its heavy tasks take turns among themselves, and requests make room. */
    public Executor mandatory(Executor threads, int heavyTasks) {
        Turns own = new Turns(heavyTasks);
        return running(threads, () -> new Work(budget, own, rest -> {}, 0, true));
    }

    private Work patientWork() {
        return new Work(budget, turns, pace.rests(), System.nanoTime() + PATIENCE_NANOS, false);
    }

    private static Executor running(Executor threads, Supplier<Work> next) {
        return task -> {
            Work work = next.get();
            threads.execute(() -> work.run(() -> {
                task.run();
                return task;
            }));
        };
    }
}
