package dev.sortie.tree;

/** A position in a tree file, with the name of the node or element there. */
public record Place(String file, int line, String node) {
    @Override
    public String toString() {
        return file + ":" + line;
    }
}
