package dev.sortie.engine;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** A row of numbers, each in as few bytes as it needs, that is kept and compared as longs. */
final class PackedBytes {
    /** The most that one number takes. */
    static final int LONGEST = 10;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    final long[] longs;

    private final byte[] bytes;
    private int at;

    PackedBytes(int mostBytes) {
        longs = new long[mostBytes / Long.BYTES + 2];
        bytes = new byte[longs.length * Long.BYTES];
    }

    static long longAt(byte[] array, int index) {
        return (long) LONGS.get(array, index);
    }

    static void setLong(byte[] array, int index, long value) {
        LONGS.set(array, index, value);
    }

    void beginWriting() {
        at = 0;
    }

    /** Fills {@link #longs}, and returns how many of them are used. */
    int finishWriting() {
        setLong(bytes, at, 0);
        int count = (at + Long.BYTES - 1) / Long.BYTES;
        for (int i = 0; i < count; i++) {
            longs[i] = longAt(bytes, i * Long.BYTES);
        }
        return count;
    }

    void beginReading(long[] packed, int count) {
        for (int i = 0; i < count; i++) {
            setLong(bytes, i * Long.BYTES, packed[i]);
        }
        at = 0;
    }

    void putWhole(long value) {
        setLong(bytes, at, value);
        at += Long.BYTES;
    }

    long takeWhole() {
        at += Long.BYTES;
        return longAt(bytes, at - Long.BYTES);
    }

    void put(long value) {
        long rest = value;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            bytes[at++] = (byte) (rest | 0x80);
        }
        bytes[at++] = (byte) rest;
    }

    long take() {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte part = bytes[at++];
            value |= (part & 0x7FL) << shift;
            if (part >= 0) {
                return value;
            }
        }
    }
}
