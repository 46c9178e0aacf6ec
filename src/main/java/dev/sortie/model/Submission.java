package dev.sortie.model;

import dev.sortie.common.Json;
import dev.sortie.engine.TreeCheckpoint;
import dev.sortie.tree.Sources;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A request for a mission.
 *
 * @param sources complete, so that they load without the library
 * @param libraryTrees all that the sources were taken from, with {@code libraryTree}
 * @param name null for the main tree's
 * @param by who asks
 * @param origin the state that its tree begins in, if that is not the start
 */
public record Submission(
        Sources sources,
        @Nullable LibraryTree libraryTree,
        List<LibraryTree> libraryTrees,
        @Nullable String robot,
        @Nullable String name,
        Map<String, @Nullable Object> blackboard,
        int tickPeriodMs,
        int priority,
        boolean preempt,
        @Nullable Long timeoutMs,
        @Nullable Key key,
        String by,
        MissionOptions options,
        @Nullable TreeCheckpoint origin) {
    /** A replica of an earlier release sends no options. */
    public Submission {
        options = options != null ? options : MissionOptions.DEFAULT;
        libraryTrees = libraryTrees != null ? libraryTrees : List.of();
    }

    public Submission(
            Sources sources,
            @Nullable LibraryTree libraryTree,
            @Nullable String robot,
            @Nullable String name,
            Map<String, @Nullable Object> blackboard,
            int tickPeriodMs,
            int priority,
            boolean preempt,
            @Nullable Long timeoutMs,
            @Nullable Key key,
            String by) {
        this(
                sources,
                libraryTree,
                Stream.ofNullable(libraryTree).toList(),
                robot,
                name,
                blackboard,
                tickPeriodMs,
                priority,
                preempt,
                timeoutMs,
                key,
                by,
                MissionOptions.DEFAULT,
                null);
    }

    public Submission with(MissionOptions others, @Nullable TreeCheckpoint state) {
        return with(blackboard, key, others, state);
    }

    /** An idempotency key, and a hash of the request as the client sent it, which a repeat must match. */
    public record Key(String key, String fingerprint) {
        /** No hash looks like it, so no client's submission can pass for a schedule's. */
        private static final String SCHEDULED = "schedule";

        /** The same whatever the mission is, since a time fires once even if its schedule is replaced meanwhile. */
        public static Key ofSchedule(String name, Instant time) {
            return new Key(Json.hash(name + "@" + time), SCHEDULED);
        }

        public static boolean isOfSchedule(@Nullable Key key) {
            return key != null && key.fingerprint.equals(SCHEDULED);
        }

        public static Key of(String key, Object request) {
            return new Key(Json.hash(key), Json.fingerprint(request));
        }
    }

    public Submission withBlackboard(Map<String, @Nullable Object> values) {
        return with(values, key, options, origin);
    }

    public Submission withKey(Key other) {
        return with(blackboard, other, options, origin);
    }

    private Submission with(
            Map<String, @Nullable Object> values,
            @Nullable Key itsKey,
            MissionOptions others,
            @Nullable TreeCheckpoint state) {
        return new Submission(
                sources,
                libraryTree,
                libraryTrees,
                robot,
                name,
                values,
                tickPeriodMs,
                priority,
                preempt,
                timeoutMs,
                itsKey,
                by,
                others,
                state);
    }
}
