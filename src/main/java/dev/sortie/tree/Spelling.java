package dev.sortie.tree;

import java.util.Collection;
import java.util.Iterator;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;
import org.jspecify.annotations.Nullable;

/** Finds the known name that a misspelt one was meant to be. */
public final class Spelling {
    public static final int MAX_CANDIDATES = 1000;
    private static final int MAX_LENGTH = 64;

    private static final int MAX_LISTED = 50;

    private Spelling() {}

    /** The first names, for a message. */
    public static String list(Collection<String> names) {
        return names.stream().limit(MAX_LISTED).collect(Collectors.joining(", "))
                + (names.size() > MAX_LISTED ? " and more" : "");
    }

    /** A sentence to append to a message, or nothing. */
    public static String hint(String name, Collection<String> known) {
        String nearest = nearest(name, known, Math.max(2, name.length() / 3));
        return nearest == null ? "" : " Did you mean '" + nearest + "'?";
    }

    /** The same, or without a near name, the names that there are. */
    public static String choice(String name, Collection<String> known) {
        String hint = hint(name, known);
        return hint.isEmpty() && !known.isEmpty() ? " There are: " + list(known) + "." : hint;
    }

    /** The nearest name within a number of edits. Case costs nothing, and swapping two letters is one edit. */
    public static @Nullable String nearest(String name, Collection<String> known, int maxEdits) {
        if (name.length() > MAX_LENGTH) {
            return null;
        }
        String folded = name.toLowerCase(Locale.ROOT);
        DamerauLevenshteinDistance edits = new DamerauLevenshteinDistance(maxEdits);
        String nearest = null;
        int fewest = Math.min(maxEdits + 1, name.length());
        Iterator<String> candidates = known.iterator();
        for (int seen = 0; seen < MAX_CANDIDATES && candidates.hasNext(); seen++) {
            String candidate = candidates.next();
            if (Math.abs(candidate.length() - name.length()) < fewest) {
                int distance = edits.apply(folded, candidate.toLowerCase(Locale.ROOT));
                if (distance >= 0 && distance < fewest) {
                    nearest = candidate;
                    fewest = distance;
                }
            }
        }
        return nearest;
    }
}
