package dev.sortie.tree;

/** The rules by which files are read. A stored mission keeps those of the release that took it, and so its program. */
public enum Dialect {
    /**
     * A subtree's literals lose their spelling, the main tree has no defaults, a palette needs its exact tag, and every
     * bare value that version 3 gives a subtree names an entry.
     */
    RELEASE_0_1,
    CURRENT
}
