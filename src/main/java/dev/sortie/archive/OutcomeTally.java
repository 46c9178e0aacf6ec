package dev.sortie.archive;

import dev.sortie.memory.HeapSize;
import dev.sortie.memory.Work;
import dev.sortie.model.MissionState;
import dev.sortie.model.OutcomeGroup;
import dev.sortie.store.MissionSearch;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts ended missions by a key. It keeps every duration, so that its percentiles are exact. */
public final class OutcomeTally implements MissionSearch.Tally {
    private static final int BYTES_OF_A_GROUP = 300;

    private final Map<@Nullable String, Group> groups = new HashMap<>();

    @Override
    public void add(@Nullable String key, String state, long millis) {
        Group group = groups.get(key);
        if (group == null) {
            Work.count(BYTES_OF_A_GROUP + HeapSize.of(key));
            group = new Group();
            groups.put(key, group);
        }
        group.add(MissionState.valueOf(state), millis);
    }

    /** The largest first, and the one without a key last. */
    public List<OutcomeGroup> groups() {
        return groups.entrySet().stream()
                .map(group -> group.getValue().result(group.getKey()))
                .sorted(Comparator.comparing((OutcomeGroup group) -> group.key() == null)
                        .thenComparingLong(group -> -(group.succeeded() + group.failed() + group.canceled()))
                        .thenComparing(group -> String.valueOf(group.key())))
                .toList();
    }

    private static final class Group {
        private long succeeded;
        private long failed;
        private long canceled;
        private long[] durations = new long[8];
        private int size;

        void add(MissionState state, long millis) {
            switch (state) {
                case SUCCEEDED -> succeeded++;
                case FAILED -> failed++;
                default -> canceled++;
            }
            if (millis < 0) {
                return;
            }
            if (size == durations.length) {
                Work.count((long) Long.BYTES * (size / 2));
                durations = Arrays.copyOf(durations, size + size / 2);
            }
            durations[size++] = millis;
        }

        OutcomeGroup result(@Nullable String key) {
            Arrays.sort(durations, 0, size);
            return new OutcomeGroup(
                    key,
                    succeeded,
                    failed,
                    canceled,
                    size == 0 ? null : (durations[(size - 1) / 2] + durations[size / 2]) / 2,
                    size == 0 ? null : durations[(int) ((95L * size + 99) / 100) - 1]);
        }
    }
}
