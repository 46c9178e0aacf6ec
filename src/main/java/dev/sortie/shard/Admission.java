package dev.sortie.shard;

import dev.sortie.common.Refusal;
import dev.sortie.engine.Program;
import dev.sortie.engine.Programs;
import dev.sortie.executor.Loop;
import dev.sortie.memory.HeapSize;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.memory.MemoryBudget.Use;
import dev.sortie.memory.NoRoom;
import dev.sortie.memory.Reservation;
import dev.sortie.mission.MemoryAccount;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.PoolRule;
import dev.sortie.script.Blackboard;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Refuses a new mission that the loops or the heap have no room for, so that the running ones keep their period. */
public final class Admission {
    /** A mission's own objects, its summary with a name of the usual length, and the commands that it remembers. */
    private static final int BYTES_OF_BOOKKEEPING = 2500;

    /** Of a pool's script, once it is compiled. */
    private static final int BYTES_OF_A_SCRIPT_CHARACTER = 32;

    /** A blackboard, or a write to one, that is no larger than this is always allowed. */
    private static final int SMALL_BYTES = 256 << 10;

    private static final int BYTES_TO_STORE_A_NODE = 400;

    /** The JSON of the largest blackboard, in the copies that the journal and the driver make of it. */
    private static final long BYTES_TO_STORE_ANY_BLACKBOARD = 6L * Blackboard.MAX_WEIGHT;

    /** The budget leaves this much for the journal in any case. */
    private static final long BYTES_RESERVED_FOR_THE_JOURNAL = 4 << 20;

    private final int maxMissions;
    private final MemoryBudget budget;
    private final AtomicInteger missions = new AtomicInteger();

    /** The journal writes large checkpoints one at a time, so there must be room for the largest. */
    private final Reservation checkpoint;

    /** How many missions take how much to store. */
    private final NavigableMap<Long, Integer> largeCheckpoints = new TreeMap<>();

    public Admission(int maxMissions, MemoryBudget budget) {
        this.maxMissions = maxMissions;
        this.budget = budget;
        checkpoint = budget.reserve(Use.CHECKPOINTS);
    }

    /** The share of the memory for missions that is taken. */
    public double memoryShare() {
        return budget.fullness(Use.MISSIONS);
    }

    MemoryBudget budget() {
        return budget;
    }

    void requireRoom(Loop loop, Programs.Checked checked, MissionSummary mission, long blackboardBytes) {
        Program program = checked.require();
        if (loop.isFull()) {
            throw Refusal.overloaded("The tick loops are fully used. Try again later.");
        }
        if (missions.get() >= maxMissions) {
            throw Refusal.overloaded(
                    "The service holds its limit of " + maxMissions + " unfinished missions. Try again later.");
        }
        requireBytes(
                bytes(program, blackboardBytes)
                        + bytes(mission)
                        + (budget.isHeldByMission(program) ? 0 : program.heapBytes()),
                bytesToStore(program, blackboardBytes));
    }

    /** For a mission that is counted already, and is to wait in this pool. */
    void requireRoom(PoolRule pool) {
        requireBytes(bytes(pool), 0);
    }

    /** For a mission of this tree. It counts nothing until it is opened. */
    Account account(Programs.Checked checked, MissionSummary mission) {
        return new Account(checked.require(), bytes(mission));
    }

    private void requireBytes(long wanted, long toStore) {
        try {
            budget.requireRoom(Use.MISSIONS, wanted, Math.max(0, toStore - checkpoint.bytes()));
        } catch (NoRoom e) {
            throw Refusal.of(e);
        }
    }

    private static long bytes(Program program, long blackboardBytes) {
        return BYTES_OF_BOOKKEEPING + program.stateBytes() + blackboardBytes;
    }

    /** What its labels and its pool add to a usual summary. */
    private static long bytes(MissionSummary mission) {
        return (mission.labels().isEmpty() ? 0 : HeapSize.of(mission.labels()))
                + (mission.pool() == null ? 0 : bytes(mission.pool()));
    }

    private static long bytes(PoolRule pool) {
        long characters = (long) StringUtils.length(pool.when()) + StringUtils.length(pool.prefer());
        return HeapSize.of(pool) + BYTES_OF_A_SCRIPT_CHARACTER * characters;
    }

    private static long bytesToStore(Program program, long blackboardBytes) {
        long bytes = (long) program.size() * BYTES_TO_STORE_A_NODE
                + Math.min(3 * blackboardBytes, BYTES_TO_STORE_ANY_BLACKBOARD);
        return Math.max(0, bytes - BYTES_RESERVED_FOR_THE_JOURNAL);
    }

    private synchronized void replaceCheckpoint(long from, long to) {
        largeCheckpoints.computeIfPresent(from, (bytes, count) -> count == 1 ? null : count - 1);
        if (to > 0) {
            largeCheckpoints.merge(to, 1, Integer::sum);
        }
        checkpoint.force(largeCheckpoints.isEmpty() ? 0 : largeCheckpoints.lastKey());
    }

    final class Account implements MemoryAccount {
        private final Program program;
        private final long summaryBytes;
        private @Nullable Reservation memory;
        private long blackboardBytes;

        private Account(Program program, long summaryBytes) {
            this.program = program;
            this.summaryBytes = summaryBytes;
        }

        /** Never refuses, since a recovered mission must be taken in whether or not there is room. */
        void open(long blackboard) {
            missions.incrementAndGet();
            memory = budget.reserve(Use.MISSIONS);
            memory.share(program);
            blackboardBytes = blackboard;
            memory.force(bytes(program, blackboard) + summaryBytes);
            storeInstead(0, bytesToStore(program, blackboard));
        }

        @Override
        public void requireRoomToWrite(long bytes) {
            if (bytes > SMALL_BYTES) {
                requireBytes(bytes, bytesToStore(program, blackboardBytes + bytes));
            }
        }

        @Override
        public boolean resize(long blackboard) {
            if (memory != null) {
                memory.force(bytes(program, blackboard) + summaryBytes);
                storeInstead(bytesToStore(program, blackboardBytes), bytesToStore(program, blackboard));
                blackboardBytes = blackboard;
            }
            return blackboard <= SMALL_BYTES || budget.hasHeadroom(Use.MISSIONS);
        }

        @Override
        public void release() {
            if (memory != null) {
                missions.decrementAndGet();
                memory.close();
                memory = null;
                storeInstead(bytesToStore(program, blackboardBytes), 0);
            }
        }

        private void storeInstead(long from, long to) {
            if (from != to) {
                replaceCheckpoint(from, to);
            }
        }
    }
}
