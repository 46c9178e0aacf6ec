package dev.sortie.cli;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A file or an option that a command cannot work with. The user sees no stack trace. */
final class UnusableInput extends RuntimeException {
    /** What to do about it, in any number of lines. */
    final String advice;

    UnusableInput(String message) {
        this(message, "");
    }

    UnusableInput(String message, String advice) {
        super(message, null, false, false);
        this.advice = advice;
    }

    /** Names the file of an option, unless the option was left out. */
    static UnusableInput in(@Nullable Path file, Throwable fault) {
        return new UnusableInput((file == null ? "" : file + ": ") + fault.getMessage());
    }
}
