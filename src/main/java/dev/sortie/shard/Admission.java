package dev.sortie.shard;

import dev.sortie.common.Refusal;
import dev.sortie.engine.Program;
import dev.sortie.engine.Programs;
import dev.sortie.executor.Loop;
import dev.sortie.mission.MemoryAccount;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Refuses a new mission that the loops or the heap have no room for, so that the running ones keep their period. */
public final class Admission {

    private static final int BYTES_OF_BOOKKEEPING = 1000;

    /** Lists and objects take several times their length as JSON. */
    private static final int BYTES_A_WEIGHT = 4;

    /** Admitted missions may grow this far past the limit. */
    private static final double HEADROOM = 1.2;

    /** A blackboard, or a write to one, that is no larger than this is always allowed. */
    private static final int SMALL_WEIGHT = 64 << 10;

    private record Use(int missions, int bytes) {
        Use plus(int more) {
            return new Use(missions + more, bytes);
        }
    }

    private final int maxMissions;
    private final long maxBytes;
    private final AtomicInteger missions = new AtomicInteger();
    private final AtomicLong bytes = new AtomicLong();

    /** Missions of one tree share its program, which counts once. */
    private final ConcurrentMap<Program, Use> programs = new ConcurrentHashMap<>();

    public Admission(int maxMissions, long maxBytes) {
        this.maxMissions = maxMissions;
        this.maxBytes = maxBytes;
    }

    /** The share of the memory for missions that is taken. */
    public double memoryShare() {
        return (double) bytes.get() / (double) maxBytes;
    }

    void requireRoom(Loop loop, Programs.Checked checked, long blackboardWeight) {
        Program program = checked.require();
        if (loop.isFull()) {
            throw Refusal.overloaded("The tick loops are fully used. Try again later.");
        }
        if (missions.get() >= maxMissions) {
            throw Refusal.overloaded(
                    "The service holds its limit of " + maxMissions + " unfinished missions. Try again later.");
        }
        requireBytes(program.stateBytes()
                + bytesOf(blackboardWeight)
                + (programs.containsKey(program) ? 0 : checked.bytes()));
    }

    /** For a mission of this tree. It counts nothing until it is opened. */
    Account account(Programs.Checked checked) {
        return new Account(checked.require(), checked.bytes());
    }

    private void requireBytes(long wanted) {
        if (bytes.get() + wanted > maxBytes) {
            throw Refusal.overloaded("The memory for missions is used up. Try again later.");
        }
    }

    private static long bytesOf(long weight) {
        return weight * BYTES_A_WEIGHT;
    }

    final class Account implements MemoryAccount {
        private final Program program;
        private final int programBytes;
        private long charged;

        private Account(Program program, int programBytes) {
            this.program = program;
            this.programBytes = programBytes;
        }

        void open(int weight) {
            missions.incrementAndGet();
            if (programs.merge(program, new Use(1, programBytes), (use, one) -> use.plus(1))
                            .missions()
                    == 1) {
                bytes.addAndGet(programBytes);
            }
            charge(bytesWith(weight));
        }

        @Override
        public void requireRoomToWrite(long weight) {
            if (weight > SMALL_WEIGHT) {
                requireBytes(bytesOf(weight));
            }
        }

        @Override
        public boolean resize(int weight) {
            if (charged > 0) {
                charge(bytesWith(weight));
            }
            return weight <= SMALL_WEIGHT || memoryShare() <= HEADROOM;
        }

        @Override
        public void release() {
            missions.decrementAndGet();
            charge(0);
            programs.computeIfPresent(program, (same, use) -> {
                bytes.addAndGet(use.missions() == 1 ? -use.bytes() : 0);
                return use.missions() == 1 ? null : use.plus(-1);
            });
        }

        private long bytesWith(int weight) {
            return BYTES_OF_BOOKKEEPING + program.stateBytes() + bytesOf(weight);
        }

        private void charge(long amount) {
            bytes.addAndGet(amount - charged);
            charged = amount;
        }
    }
}
