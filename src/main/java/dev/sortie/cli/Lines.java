package dev.sortie.cli;

import dev.sortie.tree.Diagnostic;
import java.util.Locale;
import java.util.regex.Pattern;

/** Writes findings as compilers do, which editors and CI systems link to the file. */
final class Lines {
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    private Lines() {}

    static String of(Diagnostic found) {
        return printable(found.file() + ":" + found.line() + ": "
                + found.severity().name().toLowerCase(Locale.ROOT) + ": " + found.message() + " [" + found.code()
                + "]");
    }

    /** A name in a file can neither start a line of its own nor steer the terminal. */
    static String printable(String text) {
        return CONTROL.matcher(text).replaceAll(" ");
    }
}
