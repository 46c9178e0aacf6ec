package dev.sortie.engine.nodes.http;

import dev.sortie.engine.Program;
import dev.sortie.engine.Programs;
import dev.sortie.script.Values;
import dev.sortie.tree.Diagnostic;
import dev.sortie.tree.Spelling;
import dev.sortie.tree.Target;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * Finds calls to services that are not configured. This is no part of loading a tree, since simulations need no services,
 * and a stored mission must stay readable when its service is gone.
 */
public final class ServiceNames {
    private static final int MAX_REPORTED = 20;

    private ServiceNames() {}

    /** Adds an error for each, or a warning if the tree was only validated, for no robot in particular. */
    public static Programs.Checked check(Programs.Checked checked, Set<String> known) {
        Program program = checked.program();
        if (program == null || !HttpRequest.isIn(program)) {
            return checked;
        }
        boolean warns = checked.recipe().target().mode() == Target.Mode.VALIDATION;
        List<Diagnostic> found = IntStream.rangeClosed(1, program.size())
                .filter(id -> program.node(id) instanceof HttpRequest)
                .mapToObj(program::definition)
                .filter(node -> node.literal(RequestParts.SERVICE) instanceof String name && !known.contains(name))
                .distinct()
                .limit(MAX_REPORTED)
                .map(node -> new Diagnostic(
                        warns ? Diagnostic.Severity.WARNING : Diagnostic.Severity.ERROR,
                        "unknown-service",
                        node.place().file(),
                        node.place().line(),
                        node.place().node(),
                        "There is " + unknown(String.valueOf(node.literal(RequestParts.SERVICE)), known)))
                .toList();
        if (found.isEmpty()) {
            return checked;
        }
        return new Programs.Checked(
                checked.recipe(),
                warns && checked.valid(),
                warns ? program : null,
                Stream.concat(checked.diagnostics().stream(), found.stream())
                        .sorted(Diagnostic.ORDER)
                        .toList(),
                warns ? checked.shape() : null,
                checked.remedies());
    }

    /** The end of a sentence that begins with "there is". */
    public static String unknown(String name, Set<String> known) {
        return "no service " + Values.describe(name) + " under sortie.services."
                + StringUtils.defaultIfEmpty(
                        Spelling.hint(name, known), known.isEmpty() ? "" : " There are: " + Spelling.list(known) + ".");
    }
}
