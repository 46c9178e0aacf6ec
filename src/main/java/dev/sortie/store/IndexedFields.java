package dev.sortie.store;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.common.Json;
import dev.sortie.common.Unicode;
import java.text.Normalizer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** The fields of a stored summary by which its mission is found. Stored data depends on how they are written here. */
record IndexedFields(
        @Nullable String name,
        @Nullable Map<String, String> labels,
        @Nullable Tree libraryTree,
        @Nullable String waitingFor,
        @Nullable Cause error,
        @Nullable Instant createdAt,
        @Nullable Instant startedAt,
        @Nullable Instant endedAt) {
    private static final IndexedFields NONE = new IndexedFields(null, null, null, null, null, null, null, null);

    /** PostgreSQL's indexes take no more than 2,700 bytes. */
    private static final int LONGEST_TERM = 200;

    record Tree(String name) {}

    record Cause(@Nullable String node) {}

    /** A damaged summary has no fields, so that it holds up neither a commit nor a start. */
    static IndexedFields of(String summary) {
        try {
            return requireNonNullElse(Json.read(summary, IndexedFields.class), NONE);
        } catch (JacksonException damaged) {
            return NONE;
        }
    }

    /** The databases' own ideas of case differ outside ASCII, and PostgreSQL's depends on its locale. */
    static String fold(String name) {
        return Normalizer.normalize(
                storable(name).toLowerCase(Locale.ROOT).toUpperCase(Locale.ROOT), Normalizer.Form.NFC);
    }

    static String labelTerm(String label) {
        String escaped = Json.write(label);
        return escaped.length() <= LONGEST_TERM ? escaped : "#" + Json.hash(escaped);
    }

    static String treeTerm(String tree) {
        return "/" + tree;
    }

    List<String> terms() {
        return Stream.concat(
                        Stream.ofNullable(tree()).map(IndexedFields::treeTerm),
                        requireNonNullElse(labels, Map.<String, String>of()).entrySet().stream()
                                .map(label -> labelTerm(label.getKey() + ":" + label.getValue())))
                .toList();
    }

    @Nullable
    String tree() {
        return libraryTree == null ? null : libraryTree.name();
    }

    @Nullable
    String failedNode() {
        return error == null || error.node() == null ? null : storable(error.node());
    }

    long createdMillis() {
        return createdAt == null ? 0 : createdAt.toEpochMilli();
    }

    /** A clock that was set back makes no time negative. */
    @Nullable
    Long durationMillis() {
        return startedAt == null || endedAt == null
                ? null
                : Math.max(0, Duration.between(startedAt, endedAt).toMillis());
    }

    static String storable(String text) {
        char[] characters = text.replace('\0', '\uFFFD').toCharArray();
        for (int at = Unicode.loneSurrogate(text, 0); at >= 0; at = Unicode.loneSurrogate(text, at + 1)) {
            characters[at] = '\uFFFD';
        }
        return new String(characters);
    }
}
