package dev.sortie.engine;

import java.util.List;

/** A node's status. Plain ints, because they index the counters and are stored as bytes on every visit. */
public final class Status {
    public static final int IDLE = 0;
    public static final int RUNNING = 1;
    public static final int SUCCESS = 2;
    public static final int FAILURE = 3;
    public static final int SKIPPED = 4;

    /** Never a status; only how a node's last run ended. */
    static final int HALTED = 5;

    // A node's byte holds its status in the low bits. Once it is reset, the bits above say how its last run ended.
    static final int BITS = 3;
    static final int MASK = (1 << BITS) - 1;

    private static final List<String> NAMES = List.of("IDLE", "RUNNING", "SUCCESS", "FAILURE", "SKIPPED", "HALTED");

    private Status() {}

    /** Whether the status is SUCCESS or FAILURE. */
    public static boolean isCompleted(int status) {
        return (status >> 1) == 1;
    }

    public static int of(boolean success) {
        return success ? SUCCESS : FAILURE;
    }

    public static String name(int status) {
        return NAMES.get(status);
    }

    public static int named(String name) {
        int status = NAMES.indexOf(name);
        if (status < 0) {
            throw new IllegalArgumentException("There is no status " + name);
        }
        return status;
    }
}
