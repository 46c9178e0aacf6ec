package dev.sortie.cli;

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
}
