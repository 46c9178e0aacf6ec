package dev.sortie.tree.xml;

import dev.sortie.tree.Diagnostic;
import dev.sortie.tree.Place;
import dev.sortie.tree.Spelling;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Collects the diagnostics of one load. Errors and warnings have separate limits, so warnings never displace an error.
 */
public final class Findings {
    public static final int MAX_OF_A_SEVERITY = 500;

    private final Set<Diagnostic> errors = new LinkedHashSet<>();
    private final Set<Diagnostic> warnings = new LinkedHashSet<>();
    private boolean lenient;

    /** Keeps the time for hints bounded, however many names are unknown. */
    private int comparisonsLeft = 30_000;

    public void error(String code, Place place, String message) {
        add(lenient ? Diagnostic.Severity.WARNING : Diagnostic.Severity.ERROR, code, place, message);
    }

    public void warning(String code, Place place, String message) {
        add(Diagnostic.Severity.WARNING, code, place, message);
    }

    /** While lenient, errors count as warnings: they are in a tree that will not run. */
    public void setLenient(boolean lenient) {
        this.lenient = lenient;
    }

    /** Whether a further error would be dropped, so that a caller can save the work of composing its message. */
    public boolean isFull() {
        return (lenient ? warnings : errors).size() > MAX_OF_A_SEVERITY;
    }

    public boolean hasErrors() {
        return !errors.isEmpty();
    }

    /** A hint for a name that may be misspelt, unless very many were asked for. */
    public String hint(String name, Collection<String> known) {
        if (comparisonsLeft <= 0) {
            return "";
        }
        comparisonsLeft -= Math.min(known.size(), Spelling.MAX_CANDIDATES);
        return Spelling.hint(name, known);
    }

    public List<Diagnostic> sorted() {
        return Stream.concat(errors.stream(), warnings.stream())
                .sorted(Diagnostic.ORDER)
                .toList();
    }

    private void add(Diagnostic.Severity severity, String code, Place place, String message) {
        Set<Diagnostic> found = severity == Diagnostic.Severity.ERROR ? errors : warnings;
        if (found.size() < MAX_OF_A_SEVERITY) {
            found.add(Diagnostic.at(place, severity, code, message));
        } else if (found.size() == MAX_OF_A_SEVERITY) {
            found.add(Diagnostic.at(place, severity, "too-many-findings", "More are not shown."));
        }
    }
}
