package dev.sortie.memory;

import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.math.BigInteger;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Upper estimates of what objects take on a heap with compressed references. */
public final class HeapSize {
    /** A Long or a Double. */
    public static final int NUMBER = 24;

    /** A hash map or set without its entries, and one entry with its share of the table. */
    public static final int MAP = 144;

    public static final int MAP_ENTRY = 56;

    /** A String without its characters. */
    public static final int TEXT = 48;

    private static final int ARRAY = 24;
    private static final int OBJECT = 24;
    private static final int LIST = 80;
    private static final int FIELD = 8;

    /** G1 gives an array of over half a region whole regions, which have this size in small heaps. */
    private static final int REGION = 1 << 20;

    private static final ClassValue<List<Method>> ACCESSORS = new ClassValue<>() {
        @Override
        protected List<Method> computeValue(Class<?> type) {
            return Stream.of(type.getRecordComponents())
                    .filter(component -> !component.getType().isPrimitive())
                    .map(RecordComponent::getAccessor)
                    .filter(Method::trySetAccessible)
                    .toList();
        }
    };

    private HeapSize() {}

    /** Text of this length, whatever its characters. */
    public static long text(long length) {
        return TEXT + wholeRegions(Character.BYTES * length);
    }

    /** Like {@link #text(long)}, but reads the text, since Latin-1 takes half as much. */
    public static long text(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 0xFF) {
                return text(text.length());
            }
        }
        return TEXT + wholeRegions(text.length());
    }

    public static long references(long count) {
        return ARRAY + wholeRegions(Integer.BYTES * count);
    }

    public static long number(Number number) {
        return number instanceof BigInteger big ? OBJECT + 2L * ARRAY + big.bitLength() / Byte.SIZE : NUMBER;
    }

    /** Plain data: text, numbers, records, maps and collections, and what is {@link Measured}. */
    public static long of(@Nullable Object data) {
        return of(data, shared -> {});
    }

    static long of(@Nullable Object data, Consumer<Measured> shared) {
        if (data == null || data instanceof Boolean || data instanceof Enum) {
            return 0;
        }
        if (data instanceof String text) {
            return text(text);
        }
        if (data instanceof Number number) {
            return number(number);
        }
        if (data instanceof Measured measured) {
            Optional.ofNullable(measured.shared()).ifPresent(shared);
            return measured.heapBytes();
        }
        if (data instanceof Map<?, ?> map) {
            return MAP + (long) map.size() * MAP_ENTRY + sum(map.keySet(), shared) + sum(map.values(), shared);
        }
        if (data instanceof Collection<?> items) {
            return (data instanceof List ? LIST + (long) items.size() * FIELD : MAP + (long) items.size() * MAP_ENTRY)
                    + sum(items, shared);
        }
        return data instanceof Record ? ofRecord(data, shared) : LIST;
    }

    private static long sum(Collection<?> items, Consumer<Measured> shared) {
        long bytes = 0;
        for (Object item : items) {
            bytes += of(item, shared);
        }
        return bytes;
    }

    private static long ofRecord(Object record, Consumer<Measured> shared) {
        long bytes = OBJECT + LIST / 2;
        try {
            for (Method accessor : ACCESSORS.get(record.getClass())) {
                bytes += Integer.BYTES + of(accessor.invoke(record), shared);
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
        return bytes;
    }

    private static long wholeRegions(long bytes) {
        return bytes + ARRAY < REGION / 2 ? bytes : (bytes + ARRAY + REGION - 1) / REGION * REGION;
    }
}
