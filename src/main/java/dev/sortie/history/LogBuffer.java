package dev.sortie.history;

import java.io.ByteArrayOutputStream;

/** The bytes of a log that wait to be sent. Once it is full it takes no more. */
final class LogBuffer {
    static final long MAX_BYTES = 256L << 20;

    /** The most bytes that may wait to be sent, which bounds what a single tick can add. */
    private static final int MAX_WAITING = 48 << 20;

    private ByteArrayOutputStream waiting = new ByteArrayOutputStream();
    private long total;
    private boolean full;

    void add(byte[] bytes) {
        full |= total + bytes.length > MAX_BYTES || waiting.size() + bytes.length > MAX_WAITING;
        if (!full) {
            addLast(bytes);
        }
    }

    /** Adds the mark that ends a log, even a full one. */
    void addLast(byte[] bytes) {
        waiting.writeBytes(bytes);
        total += bytes.length;
    }

    boolean isFull() {
        return full;
    }

    int waiting() {
        return waiting.size();
    }

    byte[] take() {
        byte[] bytes = waiting.toByteArray();
        waiting = new ByteArrayOutputStream();
        return bytes;
    }
}
