package dev.sortie.mission.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sortie.common.Json;
import dev.sortie.memory.Work;
import dev.sortie.mission.packing.BitReader;
import dev.sortie.mission.packing.ValueModel;
import dev.sortie.script.Values;
import dev.sortie.store.RecordStore;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.Map;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * Reads the entries of a stored block one by one: what a {@link BlockWriter} packed, or a part that 0.1.0 wrote as
 * JSON. Opening it counts its memory as {@link Work}, and throws IllegalArgumentException if it cannot be read.
 */
public final class BlockReader {
    private static final long[] NO_PAIRS = {};

    private record Packed(BitReader coder, EntryModel model, ValueModel values) {}

    private final Iterator<HistoryEntry> others;
    private final @Nullable Packed packed;
    private int part;
    private boolean over;

    public BlockReader(RecordStore.Block block) {
        part = block.first();
        try {
            if (block.isJson()) {
                others = Json.read(new String(block.bytes(), UTF_8), HistoryEntry.Part.class)
                        .entries()
                        .iterator();
                packed = null;
                return;
            }
            ByteBuffer bytes = checked(block.bytes());
            int decisions = bytes.getInt();
            int raw = bytes.getInt();
            int length = bytes.getInt();
            BitReader coder = new BitReader(take(bytes, decisions), take(bytes, raw));
            Work.expect(Json.bytesToLoad(length));
            EntryModel.Text text = Json.read(json(bytes, length), EntryModel.Text.class);
            Work.count(text.words().isEmpty() ? 0 : ValueModel.MAX_BYTES);
            others = text.entries().iterator();
            packed = new Packed(coder, new EntryModel(coder), new ValueModel(text.words()));
        } catch (JacksonException e) {
            throw new IllegalArgumentException("a part of it is damaged: " + e.getOriginalMessage(), e);
        }
    }

    /** How much JSON a block holds, which is what takes memory to read. */
    public static int textLength(RecordStore.Block block) {
        return block.isJson()
                ? block.bytes().length
                : checked(block.bytes()).getInt(BlockWriter.HEADER_BYTES - Integer.BYTES);
    }

    /** The number of the part that the last entry was in. After the block's end, that of the part after it. */
    public int part() {
        return part;
    }

    /** The next entry, or null after the last. */
    public @Nullable HistoryEntry next() {
        while (!over) {
            if (packed == null) {
                if (others.hasNext()) {
                    return others.next();
                }
                part++;
                over = true;
                continue;
            }
            switch (packed.model().kind(EntryModel.Kind.END)) {
                case TICKS -> {
                    return new HistoryEntry.Ticks(packed.model().ticks(NO_PAIRS));
                }
                case TELEMETRY -> {
                    return telemetry(packed);
                }
                case OTHER -> {
                    return others.next();
                }
                case END_OF_PART -> part++;
                case END -> over = true;
            }
        }
        return null;
    }

    @SuppressWarnings("unchecked") // It was written from such a map.
    private static HistoryEntry telemetry(Packed packed) {
        long time = packed.model().reportTime(0);
        Object values = requireNonNull(packed.values().read(packed.coder()));
        return new HistoryEntry.Telemetry(time, Values.ofEach((Map<String, @Nullable Object>) values));
    }

    /** What lies between the format and the checksum. */
    private static ByteBuffer checked(byte[] block) {
        ByteBuffer bytes = ByteBuffer.wrap(block);
        int end = block.length - Integer.BYTES;
        if (end < BlockWriter.HEADER_BYTES || bytes.getInt(end) != BlockWriter.checksum(block)) {
            throw new IllegalArgumentException("a part of it is damaged.");
        }
        if (bytes.get() != BlockWriter.FORMAT) {
            throw new IllegalArgumentException("a part of it was written by a later release.");
        }
        return bytes.limit(end);
    }

    private static ByteBuffer take(ByteBuffer bytes, int length) {
        ByteBuffer taken = bytes.slice(bytes.position(), length);
        bytes.position(bytes.position() + length);
        return taken;
    }

    private static String json(ByteBuffer stored, int length) {
        if (length < BlockWriter.DEFLATED_FROM) {
            return UTF_8.decode(stored).toString();
        }
        Inflater inflater = new Inflater();
        try {
            byte[] json = new byte[length];
            inflater.setInput(stored);
            return new String(json, 0, inflater.inflate(json), UTF_8);
        } catch (DataFormatException e) {
            throw new IllegalArgumentException("a part of it is damaged.", e);
        } finally {
            inflater.end();
        }
    }
}
