package dev.sortie.mission.packing;

import java.nio.ByteBuffer;

/** The reading side of a {@link BitCoder}. */
public final class BitReader extends BitCoder {
    private final ByteBuffer decisions;
    private final ByteBuffer rawBytes;
    private long point;
    private int pending;
    private int pendingBits;

    public BitReader(ByteBuffer decisions, ByteBuffer rawBytes) {
        this.decisions = decisions;
        this.rawBytes = rawBytes;
        for (int filled = 0; filled < WIDTH; filled += Byte.SIZE) {
            shift();
        }
    }

    @Override
    long raw(long unused, int count) {
        long bits = 0;
        for (int done = 0, step; done < count; done += step) {
            if (pendingBits == 0) {
                pending = rawBytes.get() & 0xFF;
                pendingBits = Byte.SIZE;
            }
            step = Math.min(count - done, pendingBits);
            bits |= (long) (pending & ((1 << step) - 1)) << done;
            pending >>>= step;
            pendingBits -= step;
        }
        return bits;
    }

    @Override
    boolean choose(long middle, boolean unused) {
        return point <= middle;
    }

    @Override
    void shift() {
        int next = decisions.hasRemaining() ? decisions.get() & 0xFF : 0;
        point = ((point & ((1L << TOP_BYTE) - 1)) << Byte.SIZE) | next;
    }
}
