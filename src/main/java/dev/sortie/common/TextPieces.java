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
    private static final int SHORTEST_PIECE = 1024;

    private final List<String> pieces = new ArrayList<>(1);
    /** Jackson writes each escape in a long text by itself, and a piece for each would take ten times the room. */
    private final StringBuilder shortWrites = new StringBuilder(0);

    private final long maxLength;
    private long length;
    private boolean wide;

    TextPieces(long maxLength) {
        this.maxLength = maxLength;
    }

    @Override
    public void write(char[] characters, int offset, int count) {
        if (count >= SHORTEST_PIECE || pieces.isEmpty()) {
            addShortWrites();
            add(new String(characters, offset, count));
        } else if (shortWrites.append(characters, offset, count).length() >= SHORTEST_PIECE) {
            addShortWrites();
        }
    }

    private void addShortWrites() {
        if (!shortWrites.isEmpty()) {
            String piece = shortWrites.toString();
            shortWrites.setLength(0);
            add(piece);
        }
    }

    private void add(String piece) {
        length += piece.length();
        long bytes = HeapSize.text(piece);
        wide |= bytes > HeapSize.TEXT + piece.length();
        // One character beyond Latin-1 doubles the whole, and encoding it then takes six bytes for each, not one.
        long size = wide ? length * 8 / 3 : length;
        if (size > maxLength) {
            throw NoRoom.ever(size, maxLength);
        }
        Work.count(2 * bytes);
        pieces.add(piece);
    }

    String whole() {
        addShortWrites();
        return pieces.size() == 1 ? pieces.get(0) : String.join("", pieces);
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
}
