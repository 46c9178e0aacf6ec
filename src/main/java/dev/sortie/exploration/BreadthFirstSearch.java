package dev.sortie.exploration;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sortie.engine.Counters;
import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.StateCodec;
import dev.sortie.engine.ValueNumbers;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * Expands states in the order of their finding. All threads expand a batch while the table stands still, and one then
 * enters their findings in order. So no thread waits for a lock, and the result is that of a search on one thread.
 */
final class BreadthFirstSearch implements AutoCloseable {
    /** A batch is sized so that its findings stay in the cores' caches. */
    private static final int LONGS_IN_A_BATCH = 1 << 17;

    private static final int MAX_BATCH = 1 << 14;
    private static final int CHUNKS_FOR_A_THREAD = 16;
    private static final int STATES_BETWEEN_CHECKS = 256;

    /** Less work than this is over before another thread has woken. */
    private static final int TICKS_WORTH_SHARING = 2000;

    /** A scout's state, its copies and its buffers, as a multiple of a mission's state. */
    private static final int STATES_IN_A_SCOUT = 8;

    private static final int BYTES_OF_A_SCOUT = 32 << 10;

    /** Where a scout has written the findings of some states. */
    private record Chunk(Scout scout, long from, long to) {}

    final StateTable table;

    private final Environment environment;
    private final SearchLimits limits;
    private final SearchBudget budget;
    private final ValueNumbers values = new ValueNumbers();
    private final AtomicLong countedValueBytes = new AtomicLong();
    private final WaysToEnd ways;
    private final List<Scout> scouts = new ArrayList<>();
    private final long[] key;
    private final long[] zone = new long[Zones.storedSize(StateCodec.MAX_TIMERS)];
    private @Nullable ExecutorService helpers;
    private int breakingState = StateTable.NONE;
    private long sliceBegan;

    BreadthFirstSearch(Environment environment, SearchLimits limits, SearchBudget budget) {
        this.environment = environment;
        this.limits = limits;
        this.budget = budget;
        table = new StateTable(budget::count);
        ways = new WaysToEnd(budget::count);
        StateCodec first = addScout().expander.codec;
        int length = first.pack();
        key = first.packed().clone();
        table.findOrAdd(StateTable.hash(key, length), key, length, 0, zone, StateTable.NONE);
    }

    /** Returns the nearest state from which a tick breaks a rule, or {@link StateTable#NONE}. Throws {@link SearchCut}. */
    int run() {
        int batch = 1;
        for (int next = 0; next < table.size() && breakingState == StateTable.NONE; ) {
            int count = Math.min(batch, table.size() - next);
            boolean shared = next > 0 && count > 1 && transitions() * count / next >= TICKS_WORTH_SHARING;
            long longs = 0;
            for (Chunk chunk : expand(next, count, shared ? limits.threads() : 1)) {
                if (chunk != null && breakingState == StateTable.NONE) {
                    enter(chunk);
                    longs += chunk.to() - chunk.from();
                }
            }
            next += count;
            batch = (int) Math.max(
                    1, Math.min(Math.min(2L * batch, MAX_BATCH), LONGS_IN_A_BATCH * (long) count / Math.max(1, longs)));
        }
        return breakingState;
    }

    long transitions() {
        long sum = 0;
        for (Scout scout : scouts) {
            sum += scout.transitions;
        }
        return sum;
    }

    /** For use once the search is over. */
    Expander expander() {
        return scouts.get(0).expander;
    }

    /** Whether a node has run in any tick. An action must have been sent. */
    boolean hasRun(int id) {
        boolean isAction = environment.program.node(id) instanceof RemoteAction;
        return scouts.stream().map(scout -> scout.expander).anyMatch(expander -> {
            Counters counts = expander.state.counters(id);
            return isAction ? expander.started.get(id) : counts.ticks() > counts.skipped();
        });
    }

    /** The states from which the mission cannot end without a cancel. Only after a whole search. */
    BitSet deadEnds() {
        return ways.deadEnds(table.size());
    }

    @Override
    public void close() {
        if (helpers != null) {
            helpers.shutdown();
        }
    }

    @CanIgnoreReturnValue
    private Scout addScout() {
        budget.count(BYTES_OF_A_SCOUT + STATES_IN_A_SCOUT * environment.program.stateBytes());
        Scout scout = new Scout(new Expander(environment, values), table, budget, this::newValueBytes);
        scouts.add(scout);
        return scout;
    }

    private long newValueBytes() {
        long now = values.bytes();
        return now == countedValueBytes.get() ? 0 : now - countedValueBytes.getAndAccumulate(now, Math::max);
    }

    /** A chunk is null if one before it breaks a rule. */
    private @Nullable Chunk[] expand(int first, int count, int threads) {
        int size = threads == 1 ? count : (count - 1) / (threads * CHUNKS_FOR_A_THREAD) + 1;
        @Nullable Chunk[] chunks = new Chunk[(count - 1) / size + 1];
        AtomicInteger taken = new AtomicInteger();
        Consumer<Scout> work = scout -> {
            scout.findings.clear();
            try {
                boolean goesOn = true;
                for (int chunk; goesOn && (chunk = taken.getAndIncrement()) < chunks.length; ) {
                    long from = scout.findings.size();
                    goesOn = scout.expand(first + chunk * size, first + Math.min(count, (chunk + 1) * size));
                    chunks[chunk] = new Chunk(scout, from, scout.findings.size());
                }
            } finally {
                taken.set(chunks.length);
            }
        };
        while (scouts.size() < threads) {
            addScout();
        }
        CompletableFuture<?>[] others = scouts.subList(1, threads).stream()
                .map(scout -> CompletableFuture.runAsync(() -> work.accept(scout), helpers()))
                .toArray(CompletableFuture[]::new);
        try {
            work.accept(scouts.get(0));
        } finally {
            await(others);
        }
        return chunks;
    }

    private ExecutorService helpers() {
        if (helpers == null) {
            helpers = Executors.newFixedThreadPool(
                    limits.threads() - 1,
                    BasicThreadFactory.builder()
                            .namingPattern("sortie-explorer-%d")
                            .daemon(true)
                            .build());
        }
        return helpers;
    }

    private static void await(CompletableFuture<?>[] others) {
        try {
            CompletableFuture.allOf(others).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private void enter(Chunk chunk) {
        LongPages findings = chunk.scout().findings;
        int source = 0;
        int before = table.size();
        for (long at = chunk.from(), prefetchedTo = at; at < chunk.to(); ) {
            if (at == prefetchedTo) {
                prefetchedTo = chunk.scout().prefetch(at, chunk.to());
            }
            long head = findings.get(at++);
            int kind = Scout.kind(head);
            int number = Scout.number(head);
            switch (kind) {
                case Scout.SOURCE -> source = number;
                case Scout.BREAKS_RULE -> breakingState = source;
                case Scout.ENDS -> ways.canEnd(source);
                case Scout.KNOWN -> ways.leadsTo(source, number);
                default -> {
                    int length = (int) (findings.get(at) >>> Integer.SIZE);
                    int timers = (int) findings.get(at++);
                    findings.read(at, key, length);
                    findings.read(at + length, zone, Zones.storedSize(timers));
                    at += length + Zones.storedSize(timers);
                    int target = table.findOrAdd(number, key, length, timers, zone, source);
                    if (kind == Scout.NEW) {
                        ways.leadsTo(source, target);
                    }
                    if (timers > 0 || target % STATES_BETWEEN_CHECKS == 0) {
                        sliceBegan = budget.checkTime(sliceBegan);
                    }
                }
            }
        }
        if (breakingState == StateTable.NONE) {
            budget.count((long) (table.size() - before) * WaysToEnd.BYTES_OF_A_STATE);
            long most = Math.min(limits.states(), StateTable.MAX_STATES);
            if (table.size() > most) {
                throw new SearchCut("The search reached its limit of " + most + " states.");
            }
        }
    }
}
