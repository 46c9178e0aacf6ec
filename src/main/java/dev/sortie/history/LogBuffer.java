package dev.sortie.history;

import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.Queue;

/** The bytes of a log that wait to be sent. Once it is full it takes no more. */
final class LogBuffer {
    static final long MAX_BYTES = 256L << 20;

    /** The most bytes that may wait to be sent, which bounds what a single tick can add. */
    static final int MAX_WAITING = 48 << 20;

    private static final int CHUNK_BYTES = 64 << 10;

    private final ByteArrayOutputStream open = new ByteArrayOutputStream();
    private final Queue<byte[]> chunks = new ArrayDeque<>();
    private int waiting;
    private long total;
    private boolean full;

    void add(byte[] bytes) {
        full |= total + bytes.length > MAX_BYTES || waiting + bytes.length > MAX_WAITING;
        if (!full) {
            addRegardless(bytes);
        }
    }

    /** Adds past the limits, for what a log may not lack: its header, or the mark that ends it. */
    void addRegardless(byte[] bytes) {
        if (open.size() > 0 && open.size() + bytes.length > CHUNK_BYTES) {
            closeChunk();
        }
        if (bytes.length > CHUNK_BYTES) {
            chunks.add(bytes);
        } else {
            open.writeBytes(bytes);
        }
        waiting += bytes.length;
        total += bytes.length;
    }

    boolean isFull() {
        return full;
    }

    int waiting() {
        return waiting;
    }

    /** The oldest of what waits, up to the end of something that was added. */
    byte[] take() {
        if (chunks.isEmpty()) {
            closeChunk();
        }
        byte[] chunk = chunks.remove();
        waiting -= chunk.length;
        return chunk;
    }

    private void closeChunk() {
        chunks.add(open.toByteArray());
        open.reset();
    }
}
