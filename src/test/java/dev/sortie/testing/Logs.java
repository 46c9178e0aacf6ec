package dev.sortie.testing;

import dev.sortie.history.History;
import dev.sortie.history.Log;
import dev.sortie.history.RecordPoint;

/** Selections of a mission's log. */
public final class Logs {
    /** For {@link History#log}: every line from the start, as JSON. */
    public static final Log.Selection ALL_LINES =
            new Log.Selection(Log.Format.JSON_LINES, RecordPoint.START, Log.TYPES);

    private Logs() {}
}
