package dev.sortie.fleet;

import dev.sortie.common.Refusal;
import dev.sortie.script.Values;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks the entries that a request writes, before they reach a loop. */
final class BlackboardWrites {
    /** They are written on the mission's loop, between other missions' ticks. */
    private static final int MAX_ENTRIES_AT_ONCE = 20_000;

    private BlackboardWrites() {}

    static Map<String, @Nullable Object> values(Map<String, @Nullable Object> entries) {
        if (entries.size() > MAX_ENTRIES_AT_ONCE) {
            throw Refusal.invalid(
                    "The request writes more than the limit of " + MAX_ENTRIES_AT_ONCE + " entries at once.");
        }
        return Values.ofEach(entries);
    }
}
