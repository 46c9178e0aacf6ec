package dev.sortie.mission;

import dev.sortie.common.Refusal;
import dev.sortie.engine.Program;
import dev.sortie.engine.Programs;
import dev.sortie.executor.Loop;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Refuses a new mission that the loops or the heap have no room for, so that the running ones keep their period. */
public final class Admission {

    private static final int BYTES_OF_BOOKKEEPING = 1000;

    /** Lists and objects take several times their length as JSON. */
    private static final int BYTES_A_WEIGHT = 4;

    /** Admitted missions may grow this far past the limit, and a blackboard this small may always grow. */
    private static final double HEADROOM = 1.2;

    private static final int SMALL_WEIGHT = 64 << 10;

    private record Use(int missions, int bytes) {}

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

    /** Refuses a large write that there is no room for. */
    void requireRoomToWrite(long weight) {
        if (weight > SMALL_WEIGHT) {
            requireBytes(bytesOf(weight));
        }
    }

    /** Whether a blackboard that has grown to this weight must give way, so that the heap does not run out. */
    boolean isOutgrownBy(int weight) {
        return weight > SMALL_WEIGHT && memoryShare() > HEADROOM;
    }

    private void requireBytes(long wanted) {
        if (bytes.get() + wanted > maxBytes) {
            throw Refusal.overloaded("The memory for missions is used up. Try again later.");
        }
    }

    private static long bytesOf(long weight) {
        return weight * BYTES_A_WEIGHT;
    }

    private static long bytesOf(Mission mission) {
        return BYTES_OF_BOOKKEEPING + mission.run.tree.program().stateBytes() + bytesOf(mission.run.weight());
    }

    void admit(Mission mission, int programBytes) {
        missions.incrementAndGet();
        if (programs.merge(
                                mission.run.tree.program(),
                                new Use(1, programBytes),
                                (use, one) -> new Use(use.missions() + 1, use.bytes()))
                        .missions()
                == 1) {
            bytes.addAndGet(programBytes);
        }
        charge(mission, bytesOf(mission));
    }

    /** Takes note of how far the mission's blackboard has grown. */
    void recharge(Mission mission) {
        if (mission.charged > 0) {
            charge(mission, bytesOf(mission));
        }
    }

    void release(Mission mission) {
        missions.decrementAndGet();
        charge(mission, 0);
        programs.computeIfPresent(mission.run.tree.program(), (program, use) -> {
            bytes.addAndGet(use.missions() == 1 ? -use.bytes() : 0);
            return use.missions() == 1 ? null : new Use(use.missions() - 1, use.bytes());
        });
    }

    private void charge(Mission mission, long amount) {
        bytes.addAndGet(amount - mission.charged);
        mission.charged = amount;
    }
}
