package dev.sortie.cli;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import tools.jackson.databind.json.JsonMapper;

/** What all commands share: their output. */
abstract class Subcommand {
    @CommandLine.Spec
    CommandLine.Model.@Nullable CommandSpec spec;

    /** Writes one line to standard output. */
    final void print(String line) {
        requireNonNull(spec).commandLine().getOut().println(Lines.printable(line));
    }

    /** Writes one line to standard error. */
    final void printError(String line) {
        requireNonNull(spec).commandLine().getErr().println(Lines.printable(line));
    }

    final void printJson(Object value) {
        requireNonNull(spec).commandLine().getOut().println(json(value));
    }

    static String json(Object value) {
        return JsonMapper.shared().writerWithDefaultPrettyPrinter().writeValueAsString(value);
    }
}
