package dev.sortie.memory;

import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The memory of the task that this thread is running for one of the {@link Workers}. Code that builds something large
 * calls {@link #count} first, however deep down it is, and all is given back when the task ends. On any other thread,
 * such as a loop's or the command line's, nothing is counted and nothing refused.
 */
public final class Work {
    /** A task that has counted this much is heavy, and goes on only in its turn. */
    public static final int HEAVY_BYTES = 8 << 20;

    private static final int HEAVY_ENTRIES = 5000;

    /** Memory is reserved in steps, so that most counts take no lock. */
    private static final int STEP = 32 << 10;

    /** A service is never wholly idle. */
    private static final double SHARE_OF_AN_IDLE_BUDGET = 0.9;

    private static final ThreadLocal<@Nullable Work> CURRENT = new ThreadLocal<>();

    private final MemoryBudget budget;
    private final Turns turns;
    private final Consumer<Pace.Rest> rest;
    private final long deadlineNanos;
    private final boolean mandatory;
    private @Nullable Reservation reservation;
    private long besides;
    private long counted;
    private long reserved = STEP;
    private boolean hasTurn;
    private boolean unrefused;

    /**
     * {@code rest} runs when it has got its turn, and {@code deadlineNanos} ends its wait for that. A {@code mandatory}
     * task is never refused, and waits on.
     */
    Work(MemoryBudget budget, Turns turns, Consumer<Pace.Rest> rest, long deadlineNanos, boolean mandatory) {
        this.budget = budget;
        this.turns = turns;
        this.rest = rest;
        this.deadlineNanos = deadlineNanos;
        this.mandatory = mandatory;
    }

    /** Counts what is about to be built, or with a negative number what was dropped. Throws {@link NoRoom}. */
    public static void count(long bytes) {
        Work work = CURRENT.get();
        if (work != null) {
            work.resize(work.counted + bytes);
        }
    }

    /** Takes the turn or the refusal now, for a step that is known to be about this large, before time goes into it. */
    public static void expect(long bytes) {
        count(bytes);
        count(-bytes);
    }

    /** Thousands of entries hold a loop up, so a task that hands it as many is heavy. Throws {@link NoRoom}. */
    public static void handToLoop(int entries) {
        Work work = CURRENT.get();
        if (work != null && entries > HEAVY_ENTRIES && !work.hasTurn) {
            work.takeTurn();
        }
    }

    /** Says that little is left to do for the request, so a heavy task can spend the time that remains on a rest. */
    public static void mostlyDone() {
        Work work = CURRENT.get();
        if (work != null && work.hasTurn) {
            work.rest.accept(Pace.Rest.AFTER_WORK);
        }
    }

    /** Says what the task's request holds elsewhere, so that what can never fit is not told to try again. */
    public static void besides(long bytes) {
        Work work = CURRENT.get();
        if (work != null) {
            work.besides = Math.max(work.besides, bytes);
        }
    }

    /** What this task has counted and not given back. */
    public static long counted() {
        Work work = CURRENT.get();
        return work == null ? 0 : work.counted;
    }

    /** See {@link Reservation#share}. */
    public static void share(Measured thing) {
        Work work = CURRENT.get();
        if (work != null) {
            work.reservation().share(thing);
        }
    }

    /** Gives back what a step counts as soon as the step is over. The caller counts what it keeps of the result. */
    public static <T extends @Nullable Object> T briefly(Supplier<T> step) {
        long before = counted();
        try {
            return step.get();
        } finally {
            count(Math.min(0, before - counted()));
        }
    }

    /** Runs a step that cannot be left half done. What it counts is never refused. */
    public static <T extends @Nullable Object> T unrefused(Supplier<T> step) {
        Work work = CURRENT.get();
        if (work == null || work.unrefused) {
            return step.get();
        }
        work.unrefused = true;
        try {
            return step.get();
        } finally {
            work.unrefused = false;
        }
    }

    <T extends @Nullable Object> T run(Supplier<T> task) {
        Work outer = CURRENT.get();
        CURRENT.set(this);
        try {
            return task.get();
        } finally {
            CURRENT.set(outer);
            if (reservation != null) {
                reservation.close();
            }
            if (hasTurn) {
                turns.give();
            }
        }
    }

    private void resize(long wanted) {
        if (wanted > counted && wanted > HEAVY_BYTES && !hasTurn && !unrefused) {
            takeTurn();
        }
        if (wanted > reserved || Math.max(0, wanted) < reserved - 2 * STEP) {
            // A task may drop what an earlier one built.
            long room = Math.max(0, wanted) + STEP;
            if (mandatory || unrefused) {
                reservation().force(room);
            } else {
                reserve(room);
            }
            reserved = room;
        }
        counted = wanted;
    }

    private void reserve(long room) {
        try {
            reservation().resize(room);
        } catch (NoRoom e) {
            long limit = (long) (SHARE_OF_AN_IDLE_BUDGET * (double) budget.limit(MemoryBudget.Use.REQUESTS));
            throw room + besides > limit ? NoRoom.ever(room + besides, limit) : e;
        }
    }

    private void takeTurn() {
        if (mandatory) {
            turns.await();
        } else {
            turns.take(deadlineNanos);
        }
        hasTurn = true;
        rest.accept(Pace.Rest.BEFORE_WORK);
    }

    private Reservation reservation() {
        reservation = reservation != null ? reservation : budget.reserve(MemoryBudget.Use.REQUESTS);
        return reservation;
    }
}
