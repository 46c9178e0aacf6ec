package dev.sortie.cli;

import java.io.PrintWriter;
import java.io.Writer;
import java.util.stream.Stream;

/** Runs the command line in this process. */
final class Commands {
    private Commands() {}

    /** Returns the exit code. */
    static int run(Writer out, Writer err, Object... args) {
        return Cli.run(
                new PrintWriter(out),
                new PrintWriter(err),
                Stream.of(args).map(String::valueOf).toArray(String[]::new));
    }
}
