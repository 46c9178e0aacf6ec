package dev.sortie.tree;

/** Where something stands in the files. */
public record Place(String file, int line, String node) {
    @Override
    public String toString() {
        return file + ":" + line;
    }
}
