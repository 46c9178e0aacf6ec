package dev.sortie.robot.session;

import dev.sortie.common.Refusal;
import dev.sortie.memory.HeapSize;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.memory.NoRoom;
import dev.sortie.memory.Reservation;
import dev.sortie.robot.Report;
import dev.sortie.robot.RobotSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The memory that is counted against one robot. Belongs to its loop. */
public final class RobotMemory {
    /** Its session, its connection and the ended actions that it remembers. */
    private static final int BYTES_OF_A_ROBOT = 32 << 10;

    /** Telemetry and leaves up to this size are never refused. */
    private static final int SMALL_BYTES = 64 << 10;

    /** A change that is worth the budget's lock. */
    private static final int NOTABLE_BYTES = 1 << 10;

    private final Reservation reservation;
    private @Nullable List<Report.Leaf> leaves;
    private long leafBytes;
    private long fixedBytes;
    private long reportedBytes;

    RobotMemory(MemoryBudget budget, RobotSpec robot) {
        reservation = budget.reserve(MemoryBudget.Use.ROBOTS);
        setSpec(robot);
    }

    /** Throws {@link Refusal} if there is no room for a new robot, or for what a change adds to a {@code known} one. */
    public static void requireRoom(MemoryBudget budget, RobotSpec robot, @Nullable RobotSpec known) {
        long growth = bytes(robot) - (known == null ? 0 : bytes(known) + NOTABLE_BYTES);
        try {
            if (growth > 0) {
                budget.requireRoom(MemoryBudget.Use.ROBOTS, growth, 0);
            }
        } catch (NoRoom e) {
            throw Refusal.of(e);
        }
    }

    void setSpec(RobotSpec robot) {
        fixedBytes = bytes(robot);
        reservation.force(fixedBytes + reportedBytes);
    }

    /** Counts what the robot has reported. Returns false if there is no room for it. */
    @SuppressWarnings("ReferenceEquality") // Only saves measuring the same list again.
    boolean resize(long telemetryBytes, @Nullable List<Report.Leaf> offered) {
        long offeredBytes = offered == leaves ? leafBytes : HeapSize.of(offered);
        long bytes = telemetryBytes + offeredBytes;
        if (bytes > reportedBytes || bytes < reportedBytes - 2 * NOTABLE_BYTES) {
            try {
                if (bytes > SMALL_BYTES) {
                    reservation.resize(fixedBytes + bytes + NOTABLE_BYTES);
                } else {
                    reservation.force(fixedBytes + bytes + NOTABLE_BYTES);
                }
            } catch (NoRoom e) {
                reportedBytes = leafBytes;
                reservation.force(fixedBytes + reportedBytes);
                return false;
            }
            reportedBytes = bytes + NOTABLE_BYTES;
        }
        leaves = offered;
        leafBytes = offeredBytes;
        return true;
    }

    void close() {
        reservation.close();
    }

    private static long bytes(RobotSpec robot) {
        return BYTES_OF_A_ROBOT + HeapSize.of(robot);
    }
}
