package dev.sortie.store;

import java.util.Map;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** Reads schedules. Every method blocks, and throws a runtime exception if the store fails. */
public interface ScheduleStore {
    /** The states of a shard's schedules by their names. */
    Map<String, String> inShard(int shard);

    /** The same for the first schedules of all shards whose names come after {@code after}, in that order. */
    SortedMap<String, String> page(String after, int limit);

    @Nullable
    String state(String name);

    @Nullable
    String mission(String name);
}
