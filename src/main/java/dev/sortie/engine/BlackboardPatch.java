package dev.sortie.engine;

import dev.sortie.script.ScriptException;
import dev.sortie.script.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/**
 * Works out which whole entries a write from outside changes. Those are what the tree gets and its record keeps.
 *
 * <p>A tree reads {@code order.to} from the entry of that whole name if there is one, and else from a field of
 * {@code order}. So a dotted key is written where it is read, and a new {@code order} removes the entries that would hide
 * its fields.
 */
public final class BlackboardPatch {
    public enum Kind {
        /** Of a submission. A dotted key that leads into no object names an entry, as in BehaviorTree.CPP. */
        FIRST,
        REPLACE,
        /** RFC 7396. */
        MERGE
    }

    private static final Pattern INDEX_IN_BRACKETS = Pattern.compile("\\[(\\d+)]");

    private final TreeState tree;
    private final Kind kind;

    /** The entries' new values. A container that is being changed is an {@link OpenObject} or an {@link OpenList}. */
    private final Map<String, @Nullable Object> written = new LinkedHashMap<>();

    /** The entries with dotted names that are set. */
    private final NavigableSet<String> dotted = new TreeSet<>();

    private BlackboardPatch(TreeState tree, Kind kind) {
        this.tree = tree;
        this.kind = kind;
        tree.forEachEntry((name, slot) -> {
            if (name.scope() == EntryName.MAIN
                    && name.key().indexOf('.') > 0
                    && tree.board().isSet(slot)) {
                dotted.add(name.key());
            }
        });
    }

    /** Changes nothing. Takes values made by {@link Values#of}, and throws {@link ScriptException} for a bad key. */
    public static Map<String, @Nullable Object> entries(
            TreeState tree, Map<String, @Nullable Object> given, Kind kind) {
        BlackboardPatch patch = new BlackboardPatch(tree, kind);
        // Objects come before their fields, whatever the order in the request.
        given.entrySet().stream()
                .sorted(Comparator.comparingInt(entry -> StringUtils.countMatches(entry.getKey(), '.')))
                .forEachOrdered(entry -> patch.write(Scope.MAIN.writable(entry.getKey()), entry.getValue()));
        return Values.ofEach(patch.written);
    }

    private void write(EntryName name, @Nullable Object value) {
        String key = name.key();

        List<String> path = name.path();
        String holder = path.get(0);
        boolean mayBeEntry = kind == Kind.FIRST || tree.program().layout().find(name) != null;
        if (!mayBeEntry && current(key) == null) {
            requireWellFormed(key, value);
        }
        // A slash follows the dot in the order of characters.
        dotted.subSet(key + ".", key + "/").removeIf(other -> {
            boolean replaced = replaces(value, other.substring(key.length() + 1));
            if (replaced) {
                written.put(other, null);
            }
            return replaced;
        });
        if (path.size() == 1) {
            written.put(key, changed(current(key), value));
            return;
        }
        Object held = current(holder);
        boolean hidden = dotted.contains(key);
        if (!hidden && kind != Kind.FIRST && !dotted.isEmpty()) {
            requireNoEntryOnTheWay(path);
        }
        boolean leadsNowhere = held == null
                ? kind == Kind.FIRST || value == null || path.stream().skip(1).anyMatch(StringUtils::isNumeric)
                : !isContainer(held);
        if (hidden || path.contains("") || (leadsNowhere && (mayBeEntry || value == null))) {
            written.put(key, changed(hidden ? current(key) : null, value));
            // Unsetting it must not uncover an older value.
            if (value != null || !isContainer(held)) {
                return;
            }
        }
        if (path.size() > Values.MAX_DEPTH) {
            throw new ScriptException(Values.describe(key) + " nests deeper than the limit of " + Values.MAX_DEPTH);
        }
        written.put(holder, withField(held, path, 1, value));
    }

    /** Refuses a slip that would make an entry or a field which nothing reads. */
    private static void requireWellFormed(String key, @Nullable Object value) {
        Matcher brackets = INDEX_IN_BRACKETS.matcher(key);
        if (brackets.find()) {
            throw new ScriptException(
                    Values.describe(key) + " cannot be written. An item's number follows a dot, as in "
                            + Values.describe(brackets.replaceAll(".$1")));
        }
        if (value != null && (key.startsWith(".") || key.endsWith(".") || key.contains(".."))) {
            throw new ScriptException(Values.describe(key) + " cannot be written, as a dot needs a name on each side");
        }
    }

    /** A tree that reads an entry named {@code order.stop} would not see a field that is written into {@code order}. */
    private void requireNoEntryOnTheWay(List<String> path) {
        for (int depth = 2; depth < Math.min(path.size(), Values.MAX_DEPTH); depth++) {
            String name = String.join(".", path.subList(0, depth));
            if (dotted.contains(name) && isContainer(current(name))) {
                throw cannotWrite(path, depth, "is an entry of its own, which must be written whole");
            }
        }
    }

    /** Whether writing this value says anything of the field that the path leads to. */
    private boolean replaces(@Nullable Object value, String path) {
        if (kind == Kind.MERGE && value instanceof Map<?, ?> patch) {
            String field = StringUtils.substringBefore(path, ".");
            return patch.containsKey(field)
                    && (field.equals(path) || replaces(patch.get(field), path.substring(field.length() + 1)));
        }
        return value == null || isContainer(value);
    }

    private @Nullable Object current(String key) {
        return written.containsKey(key) ? written.get(key) : tree.read(new EntryName(EntryName.MAIN, key));
    }

    private @Nullable Object withField(
            @Nullable Object container, List<String> path, int depth, @Nullable Object value) {
        if (depth == path.size()) {
            return changed(container, value);
        }
        String field = path.get(depth);
        if (container instanceof List<?> items) {
            int index = StringUtils.isNumeric(field) ? NumberUtils.toInt(field, -1) : -1;
            if (index < 0 || index >= items.size()) {
                throw cannotWrite(path, depth, "is a list of " + items.size() + " items");
            }
            OpenList list = items instanceof OpenList open ? open : new OpenList(items);
            list.set(index, withField(list.get(index), path, depth + 1, value));
            return list;
        }
        if (container == null && value == null) {
            return null;
        }
        if (container == null && kind != Kind.FIRST && StringUtils.isNumeric(field)) {
            throw cannotWrite(path, depth, "is not set. Write the whole list or object");
        }
        if (container != null && !(container instanceof Map)) {
            throw cannotWrite(path, depth, "is no object");
        }
        OpenObject object = OpenObject.of(container);
        object.set(field, withField(object.get(field), path, depth + 1, value));
        return object;
    }

    private @Nullable Object changed(@Nullable Object old, @Nullable Object value) {
        if (kind != Kind.MERGE || !(value instanceof Map<?, ?> patch)) {
            return value;
        }
        OpenObject object = OpenObject.of(old);
        patch.forEach((field, member) -> object.set(String.valueOf(field), changed(object.get(field), member)));
        return object;
    }

    private static boolean isContainer(@Nullable Object value) {
        return value instanceof Map || value instanceof List;
    }

    private static ScriptException cannotWrite(List<String> path, int depth, String why) {
        return new ScriptException(Values.describe(String.join(".", path)) + " cannot be written, as "
                + Values.describe(String.join(".", path.subList(0, depth))) + " " + why);
    }

    /** A copy of an object, made once however many of its fields are written. */
    private static final class OpenObject extends LinkedHashMap<String, @Nullable Object> {
        static OpenObject of(@Nullable Object value) {
            if (value instanceof OpenObject open) {
                return open;
            }
            OpenObject copy = new OpenObject();
            if (value instanceof Map<?, ?> fields) {
                fields.forEach((field, member) -> copy.put(String.valueOf(field), member));
            }
            return copy;
        }

        void set(String field, @Nullable Object member) {
            if (member == null) {
                remove(field);
            } else {
                put(field, member);
            }
        }
    }

    private static final class OpenList extends ArrayList<@Nullable Object> {
        OpenList(List<?> items) {
            super(items);
        }
    }
}
