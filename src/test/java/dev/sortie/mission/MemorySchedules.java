package dev.sortie.mission;

import dev.sortie.store.Change;
import dev.sortie.store.Ids;
import dev.sortie.store.KeyClaim;
import dev.sortie.store.ScheduleStore;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;

/** The schedules of a {@link MemoryStore}. */
final class MemorySchedules implements ScheduleStore {
    final NavigableMap<String, String> states = new TreeMap<>();
    final Map<String, String> missions = new HashMap<>();

    void apply(Change.OfSchedule change, Map<String, KeyClaim> keys) {
        if (change instanceof Change.PutSchedule put) {
            states.put(put.name(), put.state());
            missions.compute(put.name(), (name, earlier) -> put.mission() != null ? put.mission() : earlier);
        } else if (change instanceof Change.DeleteSchedule delete) {
            states.remove(delete.name());
            missions.remove(delete.name());
        } else if (change instanceof Change.CloseKey close) {
            keys.putIfAbsent(close.key(), new KeyClaim(close.key(), "", "skipped"));
        }
    }

    @Override
    public Map<String, String> inShard(int shard) {
        Map<String, String> own = new TreeMap<>(states);
        own.keySet().removeIf(name -> Ids.shardOf(name) != shard);
        return own;
    }

    @Override
    public SortedMap<String, String> page(String after, int limit) {
        throw new UnsupportedOperationException("Only the API lists schedules");
    }

    @Override
    public String state(String name) {
        return states.get(name);
    }

    @Override
    public String mission(String name) {
        return missions.get(name);
    }
}
