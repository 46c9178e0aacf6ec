package dev.sortie.exploration;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sortie.engine.Counters;
import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.StateCodec;
import dev.sortie.engine.ValueNumbers;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * Expands states in the order of their finding, a batch at a time. While the other threads tick one batch, the caller's
 * enters the findings of the batch before into the table, in order, and then joins them. So no thread waits for a lock,
 * and the result is that of a search on one thread.
 */
final class BreadthFirstSearch implements AutoCloseable {
    /** A batch is sized so that its findings stay in the cores' caches. */
    private static final int LONGS_IN_A_BATCH = 1 << 17;

    private static final int MAX_BATCH = 1 << 14;
    private static final int CHUNKS_FOR_A_THREAD = 16;

    /** Less work than this is over before another thread has woken. */
    private static final int TICKS_WORTH_SHARING = 2000;

    /** A worker's state, its copies and its buffers, as a multiple of a mission's state. */
    private static final int STATES_IN_A_WORKER = 8;

    private static final int BYTES_OF_A_WORKER = 32 << 10;

    private static final int LOOKUPS_AT_ONCE = 64;

    final StateTable table;

    private final Environment environment;
    private final SearchLimits limits;
    private final SearchBudget budget;
    private final ValueNumbers values = new ValueNumbers();
    private final AtomicLong countedValueBytes = new AtomicLong();
    private final WaysToEnd ways;
    private final List<SearchWorker> workers = new ArrayList<>();
    private final long[] key;
    private final long[] zone = new long[Zones.storedSize(StateCodec.MAX_TIMERS)];
    private @Nullable ExecutorService otherThreads;
    private int breakingState = StateTable.NONE;
    private final int[] hashes = new int[LOOKUPS_AT_ONCE];
    private long sliceBegan;

    @SuppressWarnings("UnusedVariable") // See StateTable.prefetch.
    private long prefetched;

    BreadthFirstSearch(Environment environment, SearchLimits limits, SearchBudget budget) {
        this.environment = environment;
        this.limits = limits;
        this.budget = budget;
        table = new StateTable(budget::count);
        ways = new WaysToEnd(budget::count);
        StateCodec first = addWorker().expander.codec;
        int length = first.pack();
        key = first.packed().clone();
        table.findOrAdd(StateTable.hash(key, length), key, length, 0, zone, StateTable.NONE);
    }

    /** Returns the nearest state from which a tick breaks a rule, or {@link StateTable#NONE}. Throws {@link SearchCut}. */
    int run() {
        long batch = 1;
        List<SearchWorker.Chunk> unentered = List.of();
        for (int next = 0; breakingState == StateTable.NONE && (next < table.size() || !unentered.isEmpty()); ) {
            // Half of a level is kept back, to be ticked while the findings of the other half are entered.
            int count =
                    (int) Math.min(batch, unentered.isEmpty() ? (table.size() - next + 1) / 2 : table.size() - next);
            boolean shared = next > 0 && count > 1 && transitions() * count / next >= TICKS_WORTH_SHARING;
            unentered = new Batch(next, count, shared ? limits.threads() : 1).expandBeside(unentered);
            next += count;
            long longs = 1;
            for (SearchWorker.Chunk chunk : unentered) {
                longs += chunk.to() - chunk.from();
            }
            batch = count == 0
                    ? batch
                    : Math.max(1, Math.min(Math.min(2 * batch, MAX_BATCH), (long) LONGS_IN_A_BATCH * count / longs));
        }
        return breakingState;
    }

    long transitions() {
        long sum = 0;
        for (SearchWorker worker : workers) {
            sum += worker.transitions;
        }
        return sum;
    }

    /** For use once the search is over. */
    Expander expander() {
        return workers.get(0).expander;
    }

    /** Whether a node has run in any tick. An action must have been sent. */
    boolean hasRun(int id) {
        boolean isAction = environment.program.node(id) instanceof RemoteAction;
        return workers.stream().map(worker -> worker.expander).anyMatch(expander -> {
            Counters counts = expander.state.counters(id);
            return isAction ? expander.started.get(id) : counts.ticks() > counts.skipped();
        });
    }

    /** Why an action was not sent, if its turn came in some tick and it was sent in none. */
    Optional<String> whyNeverSent(int id) {
        return workers.stream()
                .flatMap(worker -> Stream.ofNullable(worker.expander.notSent.get(id)))
                .min(Comparator.naturalOrder())
                .filter(reason -> !hasRun(id));
    }

    /** The states from which the mission cannot end without a cancel. Only after a whole search. */
    BitSet deadEnds() {
        return ways.deadEnds(table.size());
    }

    @Override
    public void close() {
        if (otherThreads != null) {
            otherThreads.shutdown();
        }
    }

    @CanIgnoreReturnValue
    private SearchWorker addWorker() {
        budget.count(BYTES_OF_A_WORKER + STATES_IN_A_WORKER * environment.program.stateBytes());
        SearchWorker worker = new SearchWorker(new Expander(environment, values), budget, this::newValueBytes);
        workers.add(worker);
        return worker;
    }

    private long newValueBytes() {
        long now = values.bytes();
        return now == countedValueBytes.get() ? 0 : now - countedValueBytes.getAndAccumulate(now, Math::max);
    }

    /** Some states in a row, which the threads take chunk by chunk. */
    private final class Batch {
        private final StateTable.Snapshot states = table.snapshot();
        private final int first;
        private final int count;
        private final int threads;
        private final int chunkSize;
        private final SearchWorker.@Nullable Chunk[] chunks;
        private final AtomicInteger taken = new AtomicInteger();

        Batch(int first, int count, int threads) {
            this.first = first;
            this.count = count;
            this.threads = threads;
            chunkSize = threads == 1 ? Math.max(1, count) : (count - 1) / (threads * CHUNKS_FOR_A_THREAD) + 1;
            chunks = new SearchWorker.Chunk[(count + chunkSize - 1) / chunkSize];
        }

        /** Returns its findings, up to the first that breaks a rule. */
        List<SearchWorker.Chunk> expandBeside(List<SearchWorker.Chunk> earlier) {
            while (workers.size() < threads) {
                addWorker();
            }
            workers.forEach(SearchWorker::beginBatch);
            List<CompletableFuture<Void>> others = new ArrayList<>();
            for (SearchWorker worker : workers.subList(1, threads)) {
                others.add(CompletableFuture.runAsync(() -> work(worker), otherThreads()));
            }
            try {
                earlier.forEach(BreadthFirstSearch.this::enter);
                if (breakingState == StateTable.NONE) {
                    work(workers.get(0));
                }
            } finally {
                taken.set(chunks.length);
                await(others);
            }
            List<SearchWorker.Chunk> found = new ArrayList<>(chunks.length);
            for (int i = 0;
                    i < chunks.length
                            && chunks[i] != null
                            && (i == 0 || !found.get(i - 1).breaksRule());
                    i++) {
                found.add(requireNonNull(chunks[i]));
            }
            return found;
        }

        private void work(SearchWorker worker) {
            try {
                boolean goesOn = true;
                for (int i; goesOn && (i = taken.getAndIncrement()) < chunks.length; ) {
                    SearchWorker.Chunk chunk =
                            worker.expand(states, first + i * chunkSize, first + Math.min(count, (i + 1) * chunkSize));
                    chunks[i] = chunk;
                    goesOn = !chunk.breaksRule();
                }
            } finally {
                taken.set(chunks.length);
            }
        }
    }

    private ExecutorService otherThreads() {
        if (otherThreads == null) {
            otherThreads = Executors.newFixedThreadPool(
                    limits.threads() - 1,
                    BasicThreadFactory.builder()
                            .namingPattern("sortie-explorer-%d")
                            .daemon(true)
                            .build());
        }
        return otherThreads;
    }

    /** A limit that another thread meets does not matter if a nearer state breaks a rule. */
    private void await(List<CompletableFuture<Void>> others) {
        try {
            CompletableFuture.allOf(others.toArray(CompletableFuture[]::new)).join();
        } catch (CompletionException e) {
            if (breakingState == StateTable.NONE) {
                throw e.getCause() instanceof RuntimeException cause ? cause : e;
            }
        }
    }

    private void enter(SearchWorker.Chunk chunk) {
        LongPages findings = chunk.findings();
        int source = 0;
        int before = table.size();
        for (long at = chunk.from(), prefetchedTo = at; at < chunk.to(); ) {
            if (at == prefetchedTo) {
                prefetchedTo = prefetch(chunk, at);
                sliceBegan = budget.checkTime(sliceBegan);
            }
            long head = findings.get(at++);
            switch (SearchWorker.kind(head)) {
                case SearchWorker.SOURCE -> source = SearchWorker.number(head);
                case SearchWorker.BREAKS_RULE -> breakingState = source;
                case SearchWorker.ENDS -> ways.canEnd(source);
                default -> {
                    int length = (int) (findings.get(at) >>> Integer.SIZE);
                    int timers = (int) findings.get(at++);
                    findings.read(at, key, length);
                    findings.read(at + length, zone, Zones.storedSize(timers));
                    at += length + Zones.storedSize(timers);
                    int target = table.findOrAdd(SearchWorker.number(head), key, length, timers, zone, source);
                    if (SearchWorker.kind(head) == SearchWorker.STATE) {
                        ways.leadsTo(source, target);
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

    /** Prefetches for the next few findings, and returns where they end. */
    private long prefetch(SearchWorker.Chunk chunk, long from) {
        long at = from;
        int count = 0;
        while (at < chunk.to() && count < LOOKUPS_AT_ONCE) {
            long head = chunk.findings().get(at++);
            if (SearchWorker.kind(head) >= SearchWorker.STATE) {
                long sizes = chunk.findings().get(at++);
                at += (sizes >>> Integer.SIZE) + Zones.storedSize((int) sizes);
                hashes[count++] = SearchWorker.number(head);
            }
        }
        prefetched += table.prefetch(hashes, count);
        return at;
    }
}
