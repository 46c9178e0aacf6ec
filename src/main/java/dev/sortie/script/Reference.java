package dev.sortie.script;

import dev.sortie.memory.HeapSize;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Reads an entry, or a field of one. A dotted name is first taken as the whole name of an entry, which is all that it
 * can be in BehaviorTree.CPP, and only then as a path into the entry before its first dot.
 */
public final class Reference extends Expression {
    /** The start of a name that reads telemetry. */
    public static final String TELEMETRY = "robot.";

    private static final String NOT_SET = "' is not set";
    private static final int LONGEST_INDEX = 9;
    private static final int OWN_BYTES = 48;
    private static final String[] NO_FIELDS = {};

    private final String name;
    private final int slot;
    private final int holder;
    private final String[] fields;

    private Reference(String name, int slot, int holder, List<String> fields) {
        super(slot, Double.NaN);
        this.name = name;
        this.slot = slot;
        this.holder = holder;
        // A tree has few names of fields, however many paths it makes of them.
        this.fields = fields.isEmpty()
                ? NO_FIELDS
                : fields.stream().map(String::intern).toArray(String[]::new);
    }

    public static Reference toEntry(String name, int slot) {
        return new Reference(name, slot, NO_SLOT, List.of());
    }

    /** Reads {@code slot} if that is set, and else follows {@code fields} into the value of {@code holder}. */
    public static Reference toField(String name, int slot, int holder, List<String> fields) {
        return new Reference(name, slot, holder, fields);
    }

    public String name() {
        return name;
    }

    /** At least what this takes on the heap. */
    public long bytes() {
        long path = fields.length == 0 ? 0 : HeapSize.references(fields.length) + 2L * name.length();
        return OWN_BYTES + HeapSize.text(name.length()) + path + (long) fields.length * HeapSize.TEXT;
    }

    public int slot() {
        return slot;
    }

    public @Nullable Object get(Blackboard board) {
        Object whole = board.get(slot);
        return whole != null || holder == NO_SLOT ? whole : field(board);
    }

    /** The value unless it is a plain number in the entry itself. Never allocates. */
    public @Nullable Object object(Blackboard board) {
        return board.isSet(slot) || holder == NO_SLOT ? board.object(slot) : field(board);
    }

    /** Changes whenever the value may have. */
    public int version(Blackboard board) {
        return board.version(slot) + (holder == NO_SLOT ? 0 : board.version(holder));
    }

    public boolean isSet(Blackboard board) {
        return board.isSet(slot) || object(board) != null;
    }

    /** Why there is no value, for a message. */
    public String whyUnset() {
        return name.startsWith(TELEMETRY)
                ? "the robot reports no telemetry '" + name.substring(TELEMETRY.length()) + "'"
                : "the entry '" + name + NOT_SET;
    }

    /** Whether a message gives {@link #whyUnset} of an entry, as opposed to telemetry, as its cause. */
    public static boolean blamesUnsetEntry(String message) {
        return message.contains(NOT_SET);
    }

    @Override
    double evaluate(Blackboard board) {
        Object object = object(board);
        if (object != null) {
            return board.hold(object);
        }
        if (!board.isSet(slot)) {
            throw new ScriptException(whyUnset());
        }
        board.held = null;
        return board.numbers[slot];
    }

    @Override
    double typedValue(Blackboard board) {
        return evaluate(board);
    }

    @Override
    @Nullable
    Object stored(Blackboard board) {
        return object(board);
    }

    private @Nullable Object field(Blackboard board) {
        return follow(board.object(holder), fields);
    }

    /** The member that names of fields and indexes of items lead to, or null. */
    public static @Nullable Object follow(@Nullable Object start, String[] fields) {
        Object value = start;
        for (String field : fields) {
            if (value instanceof JsonObject object) {
                value = object.get(field);
            } else if (value instanceof JsonArray list
                    && field.length() <= LONGEST_INDEX
                    && StringUtils.isNumeric(field)) {
                int index = Integer.parseInt(field);
                value = index < list.size() ? list.get(index) : null;
            } else {
                return null;
            }
        }
        return value;
    }
}
