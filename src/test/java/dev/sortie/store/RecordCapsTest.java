package dev.sortie.store;

import static dev.sortie.store.Rows.NOW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.history.RecordUpkeep;
import dev.sortie.mission.checkpoint.BlockWriter;
import dev.sortie.mission.checkpoint.HistoryEntry;
import dev.sortie.testing.Postgres;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Compaction and the caps, on both databases. */
@ParameterizedClass
@ValueSource(strings = {"sqlite", "postgres"})
class RecordCapsTest {
    private static final long HOUR = 3_600_000;
    private static final int PARTS_A_SEGMENT = 10;

    private final Database database;
    private final MissionStore store;
    private final RecordStore records;
    private final Lease lease;
    private final Random random = new Random(1);

    RecordCapsTest(String kind, @TempDir Path folder) {
        database = kind.equals("sqlite")
                ? SqliteDatabase.open(folder)
                : Rows.postgres(Postgres.shared().newDatabase(), false);
        store = Rows.missionStore(database);
        records = store.records();
        lease = store.acquire(0, NOW);
    }

    @AfterEach
    void theCountIsWhatIsStored() {
        try (database) {
            assertThat(records.totalBytes())
                    .isEqualTo(database.read()
                            .number("select coalesce(sum(" + HistoryTable.COUNTED + "), 0) from history"));
        }
    }

    @Test
    void aRecordPastItsCapLosesItsOldestSegments() {
        List<Change> written = record(Rows.live("a", null, "RUNNING"), 6, NOW);
        commit(written);
        long loose = records.bytes("a");
        keep(Long.MAX_VALUE, Long.MAX_VALUE, NOW);
        assertThat(records.bytes("a")).isLessThan(loose).isEqualTo(records.totalBytes());
        assertThat(records.extents("a", 0, 7))
                .extracting(RecordStore.Extent::first)
                .containsExactly(0, 1, 10, 20, 30, 40, 50);
        assertThat(records.beforeTick("a", 3000).part()).isEqualTo(20);
        assertThat(records.beforeTime("a", NOW + 30_001).part()).isEqualTo(30);
        assertThat(records.firstKept("a")).isNull();

        commit(List.of(part("a", 60), new Change.BeginSegment(new RecordStore.Segment("a", 60, 6000, NOW + 60_000))));
        keep(loose / 3, Long.MAX_VALUE, NOW);
        assertThat(records.bytes("a")).isBetween(loose / 6, loose / 3).isEqualTo(records.totalBytes());
        assertThat(records.firstKept("a").part()).isEqualTo(40);

        // A commit whose answer was lost is made again, however late.
        long kept = records.bytes("a");
        commit(written.stream().filter(Change.AppendHistory.class::isInstance).toList());
        assertThat(records.bytes("a")).isEqualTo(kept);
    }

    @Test
    void pastTheCapOnAllTheOldestGoesFirstAndARunningMissionKeepsItsEnd() {
        commit(record(Rows.live("running", null, "RUNNING"), 3, NOW - 9 * HOUR));
        commit(record(Rows.ended("old", "hash", NOW - 5 * HOUR), 1, NOW - 6 * HOUR));
        commit(record(Rows.ended("later", "hash", NOW - HOUR), 2, NOW - 2 * HOUR));
        commit(record(Rows.ended("just", "hash", NOW - 1000), 1, NOW - 20_000));
        keep(Long.MAX_VALUE, Long.MAX_VALUE, NOW);

        List<String> losers = new ArrayList<>();
        List<String> missions = List.of("running", "old", "later", "just");
        for (int round = 0; round < 7; round++) {
            Map<String, Long> before = missions.stream().collect(Collectors.toMap(id -> id, records::bytes));
            keep(Long.MAX_VALUE, records.totalBytes() - 1, NOW);
            missions.stream().filter(id -> records.bytes(id) < before.get(id)).forEach(losers::add);
        }
        assertThat(losers).containsExactly("running", "running", "old", "later", "later");
        assertThat(records.firstKept("running").part()).isEqualTo(20);
        assertThat(records.bytes("later")).isZero();
        assertThat(store.mission("later")).isNotNull();
    }

    @Test
    void whatTheFirstReleaseStoredDoesNotCountTowardsTheCapOnAll() {
        commit(List.of(Rows.submit(Rows.ended("first", "hash", NOW - 9 * HOUR))));
        database.write(sql ->
                sql.update("insert into history (mission, part, entries) values ('first', 0, ?)", " ".repeat(100_000)));
        commit(record(Rows.live("running", null, "RUNNING"), 1, NOW));

        assertThat(records.bytes("first")).isGreaterThan(100_000);
        assertThat(records.totalBytes()).isEqualTo(records.bytes("running"));
        database.write(sql -> HistoryTable.removeRecords(sql, List.of("first")));
        assertThat(records.totalBytes()).isEqualTo(records.bytes("running"));
    }

    @Test
    void theCapsHoldWhileCompactingFails() {
        commit(record(Rows.live("a", null, "RUNNING"), 6, NOW));
        long cap = records.totalBytes() / 2;
        RecordStore full = (RecordStore) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {RecordStore.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("merge")) {
                        throw new IllegalStateException("The disk is full");
                    }
                    return method.invoke(records, arguments);
                });
        RecordUpkeep upkeep = new RecordUpkeep(full, new RecordUpkeep.Caps(Long.MAX_VALUE, cap));

        assertThatThrownBy(() -> upkeep.run(NOW)).hasMessage("The disk is full");
        assertThat(records.totalBytes()).isBetween(cap / 2, cap);
    }

    @Test
    void aLargeRecordIsRemovedInSeveralTransactions() {
        List<Change> changes = new ArrayList<>(List.of(Rows.submit(Rows.ended("large", "hash", NOW))));
        IntStream.range(0, 10).forEach(part -> changes.add(new Change.AppendHistory("large", part, new byte[1 << 20])));
        commit(changes);

        assertThat(Stream.generate(() -> database.write(sql -> HistoryTable.removeRecords(sql, List.of("large"))))
                        .limit(3))
                .containsExactly(false, false, true);
        assertThat(records.totalBytes()).isZero();
    }

    @Test
    void replicasMayAllDoTheUpkeepAtOnce() {
        IntStream.range(0, 4).forEach(id -> commit(record(Rows.live("m" + id, null, "RUNNING"), 8, NOW + id)));
        long cap = records.totalBytes() / 2;

        Stream.generate(() -> CompletableFuture.runAsync(
                        () -> keep(Long.MAX_VALUE, cap, NOW), task -> new Thread(task).start()))
                .limit(3)
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(records.totalBytes()).isBetween(cap * 3 / 4, cap);
        List<RecordStore.Extent> extents =
                records.extents("m0", records.firstKept("m0").part(), 99);
        for (int i = 1; i < extents.size(); i++) {
            assertThat(extents.get(i).first()).isEqualTo(extents.get(i - 1).last() + 1);
        }
    }

    private void keep(long each, long total, long now) {
        RecordUpkeep upkeep = new RecordUpkeep(records, new RecordUpkeep.Caps(each, total));
        for (boolean more = true; more; ) {
            more = upkeep.run(now);
        }
    }

    private void commit(List<Change> changes) {
        store.commit(List.of(new MissionStore.Group(lease, changes)), NOW);
    }

    /** A part for each second, with 100 ticks. */
    private List<Change> record(MissionRow row, int segments, long start) {
        List<Change> changes = new ArrayList<>(List.of(Rows.submit(row)));
        for (int part = 0; part < segments * PARTS_A_SEGMENT; part++) {
            changes.add(part(row.id(), part));
            if (part > 0 && part % PARTS_A_SEGMENT == 0) {
                changes.add(new Change.BeginSegment(
                        new RecordStore.Segment(row.id(), part, 100L * part, start + 1000L * part)));
            }
        }
        return changes;
    }

    private Change part(String mission, int number) {
        return new Change.AppendHistory(
                mission,
                number,
                BlockWriter.pack(Stream.<HistoryEntry>generate(
                                () -> new HistoryEntry.Telemetry(0, Map.of("x", random.nextDouble())))
                        .limit(200)
                        .toList()));
    }
}
