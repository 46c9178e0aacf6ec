package dev.sortie.script;

import dev.sortie.memory.HeapSize;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Sums up the members of a list or an object. */
final class Members {
    /** What each item, name and field weighs besides its content. */
    static final int WEIGHT = 8;

    /** The height of a container that a parser made and that {@link Values#of} must still convert or refuse. */
    static final byte UNCHECKED = Byte.MAX_VALUE;

    private Members() {}

    static int weight(@Nullable Object[] members, long own) {
        long total = own;
        for (Object member : members) {
            total += Values.weight(member) + WEIGHT;
        }
        return (int) Math.min(total, Integer.MAX_VALUE / 2);
    }

    static int bytes(@Nullable Object[] members, long own) {
        long total = own + HeapSize.references(members.length);
        for (Object member : members) {
            total += bytes(member);
        }
        return (int) Math.min(total, Integer.MAX_VALUE);
    }

    /** The levels of containers from here down, or {@link #UNCHECKED}. */
    static byte height(@Nullable Object[] members) {
        int tallest = 0;
        for (Object member : members) {
            tallest = Math.max(tallest, height(member));
        }
        return (byte) Math.min(tallest + 1, UNCHECKED);
    }

    static int height(@Nullable Object member) {
        if (member instanceof JsonArray array) {
            return array.height;
        }
        if (member instanceof JsonObject object) {
            return object.height;
        }
        if (member instanceof Double number) {
            return Double.isFinite(number) && !Values.isWhole(number) ? 0 : UNCHECKED;
        }
        return member instanceof BigInteger big && (big.bitLength() < Long.SIZE || Double.isInfinite(big.doubleValue()))
                ? UNCHECKED
                : 0;
    }

    private static long bytes(@Nullable Object member) {
        if (member instanceof JsonArray array) {
            return array.isEmpty() ? 0 : array.bytes;
        }
        if (member instanceof JsonObject object) {
            return object.isEmpty() ? 0 : object.bytes;
        }
        if (member instanceof Long whole && whole.longValue() == whole.byteValue()) {
            // Java keeps one box for each of these.
            return 0;
        }
        return member instanceof Number number ? HeapSize.number(number) : Values.bytes(member);
    }
}
