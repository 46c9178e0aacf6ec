package dev.sortie.tree;

/** The bounds on what is loaded. Sizes after expansion count a subtree once for each of its uses. */
public final class TreeLimits {
    public static final int MAX_DEPTH = 500;
    public static final int MAX_NODES = 120_000;
    public static final int MAX_ENTRIES = 150_000;
    public static final int MAX_FILES = 5000;
    public static final int MAX_INCLUDES = 20_000;
    public static final int MAX_CHARACTERS = 16 << 20;
    public static final int MAX_ELEMENTS = 250_000;
    public static final int MAX_ATTRIBUTES_IN_ALL = 500_000;
    public static final int MAX_ATTRIBUTES = 1000;
    public static final int MAX_DECLARED_PORTS = 200;
    public static final int MAX_NAME_LENGTH = 1000;

    /** Characters of scripts and literals after expansion, with {@link #PORT_WEIGHT} for each port and each name in a script. */
    public static final int MAX_WEIGHT = 8_000_000;

    static final int PORT_WEIGHT = 16;

    private TreeLimits() {}
}
