package dev.sortie.treetest;

import dev.sortie.tree.Diagnostic;
import java.util.List;

/**
 * The first thing in which a run departs from its test.
 *
 * @param line in the test file
 * @param details further lines for the reader, such as the place in the tree
 */
public record Mismatch(int line, String message, List<String> details) {
    Mismatch(int line, String message, String... details) {
        this(line, message, List.of(details));
    }

    static String withPlace(Diagnostic found) {
        return found.file() + ":" + found.line() + ": " + found.message();
    }
}
