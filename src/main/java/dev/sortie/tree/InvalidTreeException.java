package dev.sortie.tree;

import java.util.List;

/** A tree that cannot run. */
public final class InvalidTreeException extends RuntimeException {
    private final List<Diagnostic> diagnostics;

    public InvalidTreeException(List<Diagnostic> diagnostics) {
        super(summary(diagnostics.get(0)), null, false, false);
        this.diagnostics = diagnostics;
    }

    public List<Diagnostic> diagnostics() {
        return diagnostics;
    }

    private static String summary(Diagnostic first) {
        return first.file() + ":" + first.line() + ": " + first.message();
    }
}
