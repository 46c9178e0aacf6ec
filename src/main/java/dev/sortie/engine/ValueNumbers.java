package dev.sortie.engine;

import static java.util.Objects.requireNonNull;

import dev.sortie.memory.HeapSize;
import dev.sortie.script.Values;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Numbers the values that packed states hold, so that each is kept once. Several threads may use it. */
public final class ValueNumbers {
    private static final int BYTES_OF_A_NUMBER = 160;

    private final Map<Object, Integer> numbers = new ConcurrentHashMap<>();
    private final Map<Integer, Object> values = new ConcurrentHashMap<>();
    private final AtomicInteger last = new AtomicInteger();
    private final AtomicLong bytes = new AtomicLong();

    /** At least what the values take on the heap. */
    public long bytes() {
        return bytes.get();
    }

    /** From 1 on. */
    int numberOf(Object value) {
        Integer known = numbers.get(value);
        return known != null ? known : numbers.computeIfAbsent(value, this::add);
    }

    Object value(int number) {
        return requireNonNull(values.get(number));
    }

    private int add(Object value) {
        int number = last.incrementAndGet();
        values.put(number, value);
        bytes.addAndGet(
                BYTES_OF_A_NUMBER + Math.max(Values.bytes(value), value instanceof HashMap ? HeapSize.of(value) : 0));
        return number;
    }
}
