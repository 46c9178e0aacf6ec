package dev.sortie.cli;

/** A file or an option that a command cannot work with. The message is all that the user sees. */
final class UnusableInput extends RuntimeException {
    UnusableInput(String message) {
        super(message, null, false, false);
    }
}
