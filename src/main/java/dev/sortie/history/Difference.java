package dev.sortie.history;

import dev.sortie.engine.TreeState;
import dev.sortie.model.MissionView;
import dev.sortie.script.Values;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a replay differs from the recorded run.
 *
 * @param tick the mission's tick, counted from 1. What happens between two of its ticks has the number of the later one
 * @param timeMs the tree's clock
 * @param in {@code commands}, {@code result}, {@code blackboard} or {@code status}
 */
public record Difference(
        long tick,
        long timeMs,

        @Schema(allowableValues = {"commands", "result", "blackboard", "status"})
        String in,

        @Nullable Object expected,
        @Nullable Object actual,
        String message) {

    private static final int SHOWN = 20;

    /** A point in a run, at which differences can be looked for. */
    record Moment(long tick, long time) {
        /** Null if the commands are the same. Otherwise it shows them from the first that differs. */
        @Nullable
        Difference inCommands(
                List<TreeCommand> expected, List<TreeCommand> actual, BiPredicate<TreeCommand, TreeCommand> same) {
            int at = 0;
            while (at < expected.size() && at < actual.size() && same.test(expected.get(at), actual.get(at))) {
                at++;
            }
            if (at == expected.size() && at == actual.size()) {
                return null;
            }
            List<TreeCommand> wanted = expected.stream().skip(at).limit(SHOWN).toList();
            List<TreeCommand> found = actual.stream().skip(at).limit(SHOWN).toList();
            return of(
                    "commands",
                    wanted,
                    found,
                    "The replay " + first(found) + " where the mission " + first(wanted) + ".");
        }

        @Nullable
        Difference inBlackboard(TreeState expected, TreeState actual) {
            Map<String, Object> wanted = expected.blackboard();
            Map<String, Object> found = actual.blackboard();
            if (wanted.equals(found)) {
                return null;
            }
            List<String> keys = Stream.concat(wanted.keySet().stream(), found.keySet().stream())
                    .filter(key -> !Objects.equals(wanted.get(key), found.get(key)))
                    .distinct()
                    .limit(SHOWN)
                    .toList();
            String key = keys.get(0);
            return of(
                    "blackboard",
                    only(keys, wanted),
                    only(keys, found),
                    "The entry " + Values.describe(key) + " is " + value(found.get(key)) + " in the replay and "
                            + value(wanted.get(key)) + " in the mission.");
        }

        /** Compares the blackboard and every node's status. Both states are of one tree. */
        @Nullable
        Difference inState(TreeState stored, TreeState replayed) {
            Difference found = inBlackboard(stored, replayed);
            for (int id = 1; found == null && id <= stored.program().size(); id++) {
                MissionView.NodeChange expected = MissionView.NodeChange.of(stored, id);
                MissionView.NodeChange actual = MissionView.NodeChange.of(replayed, id);
                if (!expected.equals(actual)) {
                    found = of(
                            id == 1 ? "result" : "status",
                            expected,
                            actual,
                            "The replay leaves " + stored.program().path(id)
                                    + " in another status than the mission did.");
                }
            }
            return found;
        }

        Difference of(String in, Object expected, Object actual, String message) {
            return new Difference(tick, time, in, expected, actual, message);
        }

        private static String first(List<TreeCommand> commands) {
            return commands.isEmpty() ? "gives no command" : commands.get(0).describe();
        }

        private static String value(@Nullable Object value) {
            return value == null ? "unset" : Values.describe(value);
        }

        private static Map<String, @Nullable Object> only(List<String> keys, Map<String, Object> entries) {
            Map<String, @Nullable Object> shown = new LinkedHashMap<>();
            keys.forEach(key -> shown.put(key, entries.get(key)));
            return shown;
        }
    }
}
