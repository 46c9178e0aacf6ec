package dev.sortie.engine;

/**
 * An entry's name once all remapping is followed.
 *
 * @param scope the id of the SubTree node that owns it, {@link #MAIN} or {@link #TELEMETRY}
 */
public record EntryName(int scope, String key) {
    public static final int MAIN = 0;
    public static final int TELEMETRY = -1;
}
