package dev.sortie.model;

import java.util.Locale;

/** What an operator can tell a mission to do. */
public enum Command {
    CANCEL,
    PAUSE,
    RESUME;

    public String verb() {
        return name().toLowerCase(Locale.ROOT);
    }
}
