package dev.sortie.mission.packing;

import java.io.ByteArrayOutputStream;

/** The writing side of a {@link BitCoder}. It makes two streams: the decisions, and the raw bits. */
public final class BitWriter extends BitCoder {
    private final ByteArrayOutputStream decisions = new ByteArrayOutputStream();
    private final ByteArrayOutputStream rawBytes = new ByteArrayOutputStream();
    private int pending;
    private int pendingBits;

    /** Ends the stream of decisions. */
    public byte[] decisions() {
        // With the zeros that a reader assumes after it, this byte lies within the interval.
        decisions.write((int) (low >>> TOP_BYTE) + 1);
        return decisions.toByteArray();
    }

    /** Ends the stream of raw bits. */
    public byte[] rawBits() {
        if (pendingBits > 0) {
            rawBytes.write(pending);
        }
        return rawBytes.toByteArray();
    }

    @Override
    long raw(long bits, int count) {
        for (int done = 0, step; done < count; done += step) {
            step = Math.min(count - done, Byte.SIZE - pendingBits);
            pending |= ((int) (bits >>> done) & ((1 << step) - 1)) << pendingBits;
            pendingBits += step;
            if (pendingBits == Byte.SIZE) {
                rawBytes.write(pending);
                pending = 0;
                pendingBits = 0;
            }
        }
        return count == Long.SIZE ? bits : bits & ((1L << count) - 1);
    }

    @Override
    boolean choose(long middle, boolean yes) {
        return yes;
    }

    @Override
    void shift() {
        decisions.write((int) (low >>> TOP_BYTE));
    }
}
