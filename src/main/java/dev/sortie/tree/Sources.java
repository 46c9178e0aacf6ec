package dev.sortie.tree;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The files of one project, by their paths.
 *
 * @param mainFile the file to look for the main tree in, or null to look in all
 * @param mainTree the tree to run, or null for the one that the files name
 */
public record Sources(
        Map<String, String> files,
        @Nullable String mainFile,
        @Nullable String mainTree) {

    /** The name of a file that was sent without one. */
    public static final String UNNAMED = "tree.xml";

    public static Sources of(String text) {
        return new Sources(Map.of(UNNAMED, text), UNNAMED, null);
    }

    public int length() {
        return files.values().stream().mapToInt(String::length).sum();
    }
}
