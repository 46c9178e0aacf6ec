package dev.sortie.common;

import dev.sortie.memory.HeapSize;
import dev.sortie.memory.NoRoom;
import dev.sortie.memory.Work;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;

/**
 * Gathers long text in twice its own size, where a StringBuilder takes up to six times as much. Each piece is counted as
 * {@link Work} together with its place in the whole.
 */
final class TextPieces extends Writer {
    private final List<String> pieces = new ArrayList<>(1);
    private final long maxLength;
    private long length;

    TextPieces(long maxLength) {
        this.maxLength = maxLength;
    }

    @Override
    public void write(char[] characters, int offset, int count) {
        length += count;
        if (length > maxLength) {
            throw NoRoom.ever(length, maxLength);
        }
        String piece = new String(characters, offset, count);
        Work.count(2 * HeapSize.text(piece));
        pieces.add(piece);
    }

    String whole() {
        return pieces.size() == 1 ? pieces.get(0) : String.join("", pieces);
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
}
