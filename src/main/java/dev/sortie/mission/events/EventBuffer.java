package dev.sortie.mission.events;

import dev.sortie.common.Json;
import dev.sortie.model.EventBatch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A mission's latest events, from which clients read at their own pace. Belongs to a loop. */
public final class EventBuffer {
    public static final int MAX_EVENTS = 10_000;

    private static final int BATCH_WEIGHT = 64 << 10;

    /** An event whose JSON is written off the loop, once for all clients. */
    static final class Entry {
        private final long id;
        private final String type;
        private final int weight;
        private volatile Object data;

        /** {@code data} is an immutable value, or a supplier of one. */
        Entry(long id, String type, Object data, int weight) {
            this.id = id;
            this.type = type;
            this.data = data;
            this.weight = weight;
        }

        EventBatch.Event event() {
            Object value = data;
            if (value instanceof EventBatch.Event written) {
                return written;
            }
            EventBatch.Event event = new EventBatch.Event(
                    id, type, Json.write(value instanceof Supplier<?> later ? later.get() : value));
            data = event;
            return event;
        }
    }

    public record Batch(List<Entry> entries, boolean over) {
        /** Writes the JSON, so it is not for a loop. */
        public EventBatch written() {
            return new EventBatch(entries.stream().map(Entry::event).toList(), over);
        }
    }

    private final Deque<Entry> entries = new ArrayDeque<>();
    private long weight;

    /** The id before the oldest event that is kept. */
    private long floor;

    private long latest;
    private boolean over;

    EventBuffer(long id) {
        floor = id;
        latest = id;
    }

    long latest() {
        return latest;
    }

    void add(Entry entry, boolean isLast) {
        entries.add(entry);
        weight += entry.weight;
        latest = entry.id;
        over = isLast;
    }

    /** Drops the oldest events until the rest fit. The latest always stays. */
    void trim(long maxWeight) {
        while (entries.size() > 1 && (weight > maxWeight || entries.size() > MAX_EVENTS)) {
            Entry oldest = entries.remove();
            weight -= oldest.weight;
            floor = oldest.id;
        }
    }

    /** The events that follow an id, or null if some of them are not kept. */
    @Nullable
    Batch after(long id) {
        if (id < floor || id > latest) {
            return null;
        }
        Deque<Entry> newer = new ArrayDeque<>();
        for (Iterator<Entry> back = entries.descendingIterator(); back.hasNext(); ) {
            Entry entry = back.next();
            if (entry.id <= id) {
                break;
            }
            newer.push(entry);
        }
        List<Entry> batch = new ArrayList<>();
        for (long size = 0; size < BATCH_WEIGHT && !newer.isEmpty(); ) {
            Entry next = newer.pop();
            batch.add(next);
            size += next.weight;
        }
        return new Batch(batch, over && newer.isEmpty());
    }
}
