package dev.sortie.engine;

import java.util.Arrays;
import java.util.List;

/**
 * An entry's name once all remapping is followed.
 *
 * @param scope the id of the SubTree node that owns it, {@link #MAIN} or {@link #TELEMETRY}
 */
public record EntryName(int scope, String key) {
    public static final int MAIN = 0;
    public static final int TELEMETRY = -1;

    /** The parts of a dotted key: an entry, then the fields that lead into it. */
    List<String> path() {
        return key.indexOf('.') <= 0 ? List.of(key) : Arrays.asList(key.split("\\.", -1));
    }

    /** The entry that a dotted key leads into. */
    EntryName holder() {
        int dot = key.indexOf('.');
        return dot <= 0 ? this : new EntryName(scope, key.substring(0, dot));
    }
}
