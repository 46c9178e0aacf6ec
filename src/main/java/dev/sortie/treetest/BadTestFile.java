package dev.sortie.treetest;

/** A test file that says something which cannot be meant. */
final class BadTestFile extends RuntimeException {
    final int line;

    BadTestFile(int line, String message) {
        super(message, null, false, false);
        this.line = line;
    }
}
