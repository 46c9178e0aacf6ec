package dev.sortie.tree.analysis;

/**
 * What is certain about a node without running it.
 *
 * @param endings the ways in which it may end, as bits
 */
record NodeBehavior(int endings, Wait waits) {
    static final int SUCCEEDS = 1;
    static final int FAILS = 2;
    static final int SKIPS = 4;
    static final int ANY_ENDING = SUCCEEDS | FAILS | SKIPS;

    /** Whether a node stays RUNNING for an action or a timer. */
    enum Wait {
        NEVER,
        /** It holds a leaf of unknown kind. */
        PERHAPS,
        SOMETIMES,
        ON_EVERY_START;

        boolean isAtLeast(Wait other) {
            return compareTo(other) >= 0;
        }

        Wait atMost(Wait other) {
            return isAtLeast(other) ? other : this;
        }
    }

    boolean may(int ending) {
        return (endings & ending) != 0;
    }
}
