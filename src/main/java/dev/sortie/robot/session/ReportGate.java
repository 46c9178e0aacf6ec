package dev.sortie.robot.session;

import dev.sortie.executor.Loop;
import dev.sortie.memory.HeapSize;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.memory.NoRoom;
import dev.sortie.memory.Reservation;
import dev.sortie.robot.Connection;
import dev.sortie.robot.Report;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;

/** Takes one connection's reports to the loop, and ends a connection that brings more than a robot could mean. */
final class ReportGate implements Connection.Listener {
    static final int MAX_BYTES_A_SECOND = 8 << 20;

    /** What a report counts as at least, which makes for 2,048 small ones a second. */
    private static final int LEAST_BYTES = 4096;

    /** A report up to this size is never refused for want of memory. */
    private static final int SMALL_BYTES = 16 << 10;

    private static final long BURST_BYTES = 4L * MAX_BYTES_A_SECOND;
    private static final double BYTES_A_NANO = MAX_BYTES_A_SECOND / 1e9;

    private final Loop loop;
    private final Link link;
    private final AtomicLong waitingBytes = new AtomicLong();
    private final AtomicBoolean shut = new AtomicBoolean();
    private final Reservation arriving;
    private final Reservation waiting;
    private boolean isArriving;
    private double recentBytes;
    private long lastNanos;

    ReportGate(Loop loop, Link link, MemoryBudget budget) {
        arriving = budget.reserve(MemoryBudget.Use.REPORTS);
        waiting = budget.reserve(MemoryBudget.Use.REPORTS);
        this.loop = loop;
        this.link = link;
    }

    @Override
    public void report(Report report, int bytes) {
        if (shut.get()) {
            return;
        }
        if (isArriving) {
            isArriving = false;
            arriving.force(0);
        }
        int cost = Math.max(bytes, LEAST_BYTES);
        long nanos = loop.time().nanos();
        recentBytes = Math.max(0, recentBytes - (double) (nanos - lastNanos) * BYTES_A_NANO) + cost;
        lastNanos = nanos;
        if (recentBytes > BURST_BYTES || waitingBytes.addAndGet(cost) > BURST_BYTES) {
            closed("the robot sent more than the limit of " + MAX_BYTES_A_SECOND / LEAST_BYTES + " reports or "
                    + (MAX_BYTES_A_SECOND >> 20) + " MiB a second");
            return;
        }
        long heap = bytes > SMALL_BYTES ? HeapSize.of(report) : 0;
        if (heap > 0 && !reserve(() -> waiting.add(heap))) {
            return;
        }
        loop.execute(() -> {
            if (heap > 0) {
                waiting.add(-heap);
            }
            waitingBytes.addAndGet(-cost);
            link.received(this, report, nanos);
        });
    }

    @Override
    public void receiving(int bytes) {
        if (bytes > SMALL_BYTES) {
            // A buffer that grows takes up to twice its content.
            isArriving = reserve(() -> arriving.resize(2L * bytes));
        }
    }

    @Override
    public void derived(Map<String, Object> telemetry) {
        pass(new Report(null, new HashMap<>(telemetry), List.of(), null), link::derived);
    }

    @Override
    public void delayed(String reason) {
        pass(reason, link::delayed);
    }

    /** Takes the adapter's own news to the loop, unless too much waits there already. */
    private <T> void pass(T news, BiConsumer<ReportGate, T> receiver) {
        if (!shut.get() && waitingBytes.get() < BURST_BYTES / 2) {
            waitingBytes.addAndGet(LEAST_BYTES);
            loop.execute(() -> {
                waitingBytes.addAndGet(-LEAST_BYTES);
                receiver.accept(this, news);
            });
        }
    }

    @Override
    public void closed(String reason) {
        if (shut.compareAndSet(false, true)) {
            loop.execute(() -> link.lost(this, reason));
        }
    }

    void shut() {
        shut.set(true);
        arriving.close();
        waiting.close();
    }

    private boolean reserve(Runnable request) {
        try {
            request.run();
            return true;
        } catch (NoRoom e) {
            closed("the memory for reports has no room for this robot's");
            return false;
        }
    }
}
