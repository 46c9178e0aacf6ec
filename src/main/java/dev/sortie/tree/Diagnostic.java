package dev.sortie.tree;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Comparator;

/**
 * One finding in a tree file.
 *
 * @param line counted from 1
 * @param node the name of the node, tree or element that it concerns
 */
public record Diagnostic(Severity severity, String code, String file, int line, String node, String message) {
    /** Errors first, each kind in the order of the files. */
    public static final Comparator<Diagnostic> ORDER = Comparator.comparing(Diagnostic::severity)
            .thenComparing(Diagnostic::file)
            .thenComparingInt(Diagnostic::line);

    public static Diagnostic at(Place place, Severity severity, String code, String message) {
        return new Diagnostic(severity, code, place.file(), place.line(), place.node(), message);
    }

    public Diagnostic asWarning() {
        return new Diagnostic(Severity.WARNING, code, file, line, node, message);
    }

    public Diagnostic asError() {
        return new Diagnostic(Severity.ERROR, code, file, line, node, message);
    }

    public enum Severity {
        @JsonProperty("error")
        ERROR,
        @JsonProperty("warning")
        WARNING
    }
}
