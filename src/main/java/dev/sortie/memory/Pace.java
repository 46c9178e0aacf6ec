package dev.sortie.memory;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Spaces heavy tasks out while ticks are late. What such a task builds has to be copied by the collector, whose pauses
 * stop every loop, so the only way to have few late ticks is to begin few of these tasks.
 */
public final class Pace {
    /** The share of late ticks from which heavy tasks rest. */
    private static final double TOLERATED = 0.005;

    /** When a task rests. A rest ends once a request has been unanswered for so long that the remainder just fits. */
    enum Rest {
        BEFORE_WORK(2500),
        AFTER_WORK(4000);

        private final long longestWaitNanos;

        Rest(long longestWaitMillis) {
            longestWaitNanos = Duration.ofMillis(longestWaitMillis).toNanos();
        }
    }

    /** A request that has got this old without a rest is slow for another reason, such as its upload, and ends none. */
    private static final long STALE_NANOS = Duration.ofSeconds(5).toNanos();

    /** How far back calm and trouble count. After a calm time, a few heavy tasks run without a rest. */
    private static final double MEMORY_NANOS = 15e9;

    /** In an almost idle service, one late tick is not taken for a large share. */
    private static final double LEAST_TICKS_A_NANO = 100 / 1e9;

    private static final long STEP_NANOS = Duration.ofMillis(50).toNanos();

    /** The ticks of all loops so far, and how many of them were late. */
    public record Ticks(long all, long late) {}

    private static final class Request {
        final long arrivedAt;
        boolean mayHaveRested;

        Request(long arrivedAt) {
            this.arrivedAt = arrivedAt;
        }
    }

    private final Supplier<Ticks> ticks;
    private final LongSupplier clock;
    private final LongConsumer sleep;

    /** The unanswered requests, oldest first. */
    private final Set<Request> unanswered = new LinkedHashSet<>();

    private Ticks seen = new Ticks(0, 0);
    private long seenAt;

    /** For how long ticks must be on time to make up for the late ones. */
    private double owedNanos = -MEMORY_NANOS;

    public Pace(Supplier<Ticks> ticks) {
        this(ticks, System::nanoTime, LockSupport::parkNanos);
    }

    Pace(Supplier<Ticks> ticks, LongSupplier clock, LongConsumer sleep) {
        this.ticks = ticks;
        this.clock = clock;
        this.sleep = sleep;
        seenAt = clock.getAsLong();
    }

    /** Notes a request's arrival. The result is to be run when its answer begins, and may be run again. */
    public synchronized Runnable arrived() {
        Request request = new Request(clock.getAsLong());
        unanswered.add(request);
        return () -> answered(request);
    }

    /** The rests of a task that is handed in now. Each blocks for as long as the loops need and the requests allow. */
    Consumer<Rest> rests() {
        long handedIn = clock.getAsLong();
        return rest -> rest(rest, handedIn);
    }

    private void rest(Rest rest, long handedIn) {
        while (mustRest(rest, handedIn) && !Thread.currentThread().isInterrupted()) {
            sleep.accept(STEP_NANOS);
        }
    }

    private synchronized void answered(Request request) {
        unanswered.remove(request);
    }

    private synchronized boolean mustRest(Rest rest, long handedIn) {
        long now = clock.getAsLong();
        account(now);
        long waitingSince = handedIn;
        for (Request request : unanswered) {
            // A task does not know its request, which is taken to be the oldest.
            if (request.mayHaveRested || now - request.arrivedAt < STALE_NANOS) {
                request.mayHaveRested = true;
                waitingSince = Math.min(waitingSince, request.arrivedAt);
                break;
            }
        }
        return owedNanos > 0 && now - waitingSince < rest.longestWaitNanos;
    }

    private void account(long now) {
        Ticks total = ticks.get();
        double elapsed = (double) Math.max(1, now - seenAt);
        double ticksANano = Math.max(LEAST_TICKS_A_NANO, (double) (total.all() - seen.all()) / elapsed);
        double lateNanos = (double) (total.late() - seen.late()) / ticksANano;
        owedNanos = Math.max(-MEMORY_NANOS, Math.min(MEMORY_NANOS, owedNanos + lateNanos / TOLERATED - elapsed));
        seen = total;
        seenAt = now;
    }
}
