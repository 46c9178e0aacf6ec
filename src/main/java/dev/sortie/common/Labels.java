package dev.sortie.common;

import dev.sortie.script.Values;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The labels of a robot or a mission: a few short texts by name. */
public final class Labels {
    public static final int MAX_LABELS = 32;
    public static final int MAX_VALUE_LENGTH = 256;

    /** It has no colon, which separates the name from the value in a search. */
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_./ -]{0,63}");

    private Labels() {}

    /** Sorted by name. Null, as in what an earlier release stored or sent, gives none. */
    public static Map<String, String> of(@Nullable Map<String, String> labels) {
        return labels == null || labels.isEmpty() ? Map.of() : Collections.unmodifiableMap(new TreeMap<>(labels));
    }

    /** Throws {@link Refusal} with the name of the {@code field} if the labels cannot be taken. */
    public static void check(String field, Map<String, String> labels) {
        if (labels.size() > MAX_LABELS) {
            throw Refusal.invalid("'" + field + "' has more than the limit of " + MAX_LABELS + " labels.");
        }
        labels.forEach((name, value) -> {
            String label = "The label " + Values.describe(name) + " in '" + field + "'";
            if (!NAME.matcher(name).matches()) {
                throw Refusal.invalid(label + " needs a name of up to 64 letters, digits, spaces and _ . / -");
            }
            if (value == null || !isShortLine(value)) {
                throw Refusal.invalid(
                        label + " needs one line of text of up to " + MAX_VALUE_LENGTH + " characters as its value.");
            }
        });
    }

    /** Whether a text can stand in a label, a column of either database and a log line as it is. */
    public static boolean isShortLine(String text) {
        return text.length() <= MAX_VALUE_LENGTH
                && text.codePoints()
                        .noneMatch(c -> Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE);
    }
}
