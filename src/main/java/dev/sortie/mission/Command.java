package dev.sortie.mission;

import java.util.Locale;

/** What an operator can tell a mission to do. */
public enum Command {
    CANCEL,
    PAUSE,
    RESUME;

    String verb() {
        return name().toLowerCase(Locale.ROOT);
    }
}
