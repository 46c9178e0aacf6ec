package dev.sortie.model;

import java.util.Locale;

/** What an operator can tell a mission to do. */
public enum Command {
    CANCEL,
    /** Waits for no {@code Uninterruptible}, and skips or stops the clean-ups. */
    FORCE_CANCEL,
    PAUSE,
    RESUME;

    public String verb() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public boolean cancels() {
        return this == CANCEL || this == FORCE_CANCEL;
    }
}
