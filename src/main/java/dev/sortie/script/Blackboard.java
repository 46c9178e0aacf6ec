package dev.sortie.script;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One mission's entries, in numbered slots. A plain number lives in {@code numbers} alone, so that arithmetic boxes
 * nothing. Any other value lives in {@code objects}, beside the number that it counts as, or NaN.
 */
public final class Blackboard {
    /** The most that all entries may weigh together. */
    public static final int MAX_WEIGHT = 16 << 20;

    /** The most characters that the scripts of one tick may join. */
    public static final int MAX_TEXT_IN_A_TICK = 16 << 20;

    double[] numbers;

    @Nullable
    Object[] objects;

    /** The value of the expression just evaluated, when that is not a plain number. */
    @Nullable
    Object held;

    private int[] versions;
    private int weight;
    private long bytes;
    private int textJoined;
    private boolean changed;

    public Blackboard(int slots) {
        numbers = new double[slots];
        objects = new Object[slots];
        versions = new int[slots];
        Arrays.fill(numbers, Double.NaN);
    }

    /** A copy that shares only values, which never change. */
    public Blackboard(Blackboard original) {
        numbers = original.numbers.clone();
        objects = original.objects.clone();
        versions = original.versions.clone();
        weight = original.weight;
        bytes = original.bytes;
    }

    /** Takes over the contents of a board that has no more slots than this one. */
    public void copyFrom(Blackboard other) {
        int size = other.numbers.length;
        System.arraycopy(other.numbers, 0, numbers, 0, size);
        System.arraycopy(other.objects, 0, objects, 0, size);
        System.arraycopy(other.versions, 0, versions, 0, size);
        if (size < numbers.length) {
            Arrays.fill(numbers, size, numbers.length, Double.NaN);
            Arrays.fill(objects, size, objects.length, null);
        }
        weight = other.weight;
        bytes = other.bytes;
    }

    public boolean hasValuesOf(Blackboard other) {
        return Arrays.equals(numbers, other.numbers) && Arrays.equals(objects, other.objects);
    }

    public int size() {
        return numbers.length;
    }

    /** Makes room for a slot that no compiled node refers to. */
    public void ensureSlot(int slot) {
        int size = numbers.length;
        if (slot >= size) {
            int grown = Math.max(slot + 1, size + size / 4);
            numbers = Arrays.copyOf(numbers, grown);
            objects = Arrays.copyOf(objects, grown);
            versions = Arrays.copyOf(versions, grown);
            Arrays.fill(numbers, size, grown, Double.NaN);
        }
    }

    public boolean isSet(int slot) {
        return !Double.isNaN(numbers[slot]) || objects[slot] != null;
    }

    /** The slot's number; a boolean counts as 1 or 0. NaN for anything else. */
    public double number(int slot) {
        return numbers[slot];
    }

    /** The slot's value as JSON has it. */
    public @Nullable Object get(int slot) {
        Object object = objects[slot];
        if (object instanceof Spelled spelled) {
            return spelled.json();
        }
        return object != null || Double.isNaN(numbers[slot]) ? object : (Object) numbers[slot];
    }

    /** The slot's value unless that is a plain number. It may be {@link Spelled}. Never allocates. */
    public @Nullable Object object(int slot) {
        return objects[slot];
    }

    /** Rises with every write, also of an equal value. Zero before the first. */
    public int version(int slot) {
        return versions[slot];
    }

    public void restoreVersion(int slot, int version) {
        versions[slot] = version;
    }

    public void setNumber(int slot, double number) {
        store(slot, number, null);
    }

    /** Writes a value made by {@link Values#of}, or a member of one. Null unsets the slot. */
    public void set(int slot, @Nullable Object value) {
        if (value instanceof Double number) {
            store(slot, number, null);
        } else {
            store(slot, Values.strictNumber(value), isPlain(value) ? null : value);
        }
    }

    /** Whether a double holds all of the value. The whole numbers inside a list or an object are Longs. */
    private static boolean isPlain(@Nullable Object value) {
        return value instanceof Double || (value instanceof Long whole && Values.fitsDouble(whole));
    }

    public void copy(int from, int to) {
        store(to, numbers[from], objects[from]);
    }

    /** The weight that can still be added. */
    public int room() {
        return MAX_WEIGHT - weight;
    }

    /** At least what the values take on the heap, with all else that the tree has gathered while it ran. */
    public long bytes() {
        return bytes;
    }

    /** Counts something that the tree keeps outside these slots, or with a negative number has dropped. */
    public void addBytes(long more) {
        bytes += more;
    }

    /** Whether a write has changed a value since {@link #beginTick}. */
    public boolean changed() {
        return changed;
    }

    public void beginTick() {
        changed = false;
        textJoined = 0;
    }

    void store(int slot, double number, @Nullable Object object) {
        Object old = objects[slot];
        if (old != null || object != null) {
            replaceObject(slot, old, object);
        }
        // Compared as bits, so that the NaN beside an unchanged text is no change.
        if (Double.doubleToRawLongBits(numbers[slot]) != Double.doubleToRawLongBits(number)) {
            numbers[slot] = number;
            changed = true;
        }
        versions[slot]++;
    }

    private void replaceObject(int slot, @Nullable Object old, @Nullable Object object) {
        if (Objects.equals(old, object)) {
            return;
        }
        int growth = Values.weight(object) - Values.weight(old);
        if (growth > room()) {
            throw full();
        }
        weight += growth;
        bytes += Values.bytes(object) - Values.bytes(old);
        objects[slot] = object;
        changed = true;
    }

    public static ScriptException full() {
        return new ScriptException("the blackboard would grow past its limit of " + (MAX_WEIGHT >> 20) + " MiB");
    }

    /** Hands a value that is not a plain number to the expression that asked for it. */
    double hold(Object value) {
        double number = Values.strictNumber(value);
        held = isPlain(value) ? null : value;
        return number;
    }

    double join(String left, String right) {
        int length = left.length() + right.length();
        if (length > Values.MAX_WEIGHT) {
            throw Values.tooLarge();
        }
        textJoined += length;
        if (textJoined > MAX_TEXT_IN_A_TICK) {
            throw new ScriptException(
                    "the scripts join more than " + (MAX_TEXT_IN_A_TICK >> 20) + " MiB of text in one tick");
        }
        return hold(left + right);
    }
}
