package dev.sortie.store;

import static dev.sortie.store.Rows.NOW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.common.Json;
import dev.sortie.common.Refusal;
import dev.sortie.testing.Postgres;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(strings = {"sqlite", "postgres"})
class MissionSearchTest {
    private static final List<String> STATES = List.of("SUCCEEDED", "FAILED", "CANCELED", "RUNNING", "QUEUED");
    private static final int SPAN_MILLIS = 6_000_000;

    private final Random random = new Random(7);

    @Parameter
    String kind;

    @TempDir
    Path folder;

    private Database database;
    private MissionStore store;
    private MissionSearch search;
    private Lease lease;

    private record Sample(
            String id,
            String name,
            String robot,
            String state,
            String waitingFor,
            String tree,
            Map<String, String> labels,
            long created,
            Long ended) {
        MissionRow row() {
            Map<String, Object> summary = new HashMap<>(Map.of("id", id, "name", name, "labels", labels));
            summary.put("createdAt", Instant.ofEpochMilli(created));
            summary.put("startedAt", state.equals("CANCELED") ? null : Instant.ofEpochMilli(created));
            summary.put("endedAt", ended == null ? null : Instant.ofEpochMilli(ended));
            summary.put("waitingFor", waitingFor);
            summary.put("libraryTree", tree == null ? null : Map.of("name", tree, "version", 1));
            return new MissionRow(id, 0, robot, state, ended, "hash", Json.write(summary), "checkpoint");
        }

        boolean meets(MissionFilter filter) {
            return (filter.states().isEmpty() || filter.states().contains(state))
                    && (filter.robot() == null || filter.robot().equals(robot))
                    && (filter.name() == null || name.contains(filter.name().toLowerCase(Locale.ROOT)))
                    && filter.labels().stream()
                            .map(label -> label.split(":", 2))
                            .allMatch(label -> label[1].equals(labels.get(label[0])))
                    && (filter.tree() == null || filter.tree().equals(tree))
                    && (filter.waits().isEmpty() || filter.waits().contains(String.valueOf(waitingFor)))
                    && (filter.createdAfter() == null
                            || created > filter.createdAfter().toEpochMilli())
                    && (filter.createdBefore() == null
                            || created < filter.createdBefore().toEpochMilli())
                    && (filter.endedAfter() == null
                            || (ended != null && ended > filter.endedAfter().toEpochMilli()));
        }

        String outcome() {
            return tree + " " + state + " " + (state.equals("CANCELED") ? -1 : Math.max(0, ended - created));
        }
    }

    @BeforeEach
    void open() {
        database = kind.equals("sqlite")
                ? SqliteDatabase.open(folder)
                : Rows.postgres(Postgres.shared().newDatabase(), false);
        store = Rows.missionStore(database);
        search = new MissionSearch(database);
        lease = store.acquire(0, NOW);
    }

    @AfterEach
    void close() {
        database.close();
    }

    /** There are enough missions for each way of reading them to be chosen, and some come from clocks that jumped. */
    @Test
    void anyFilterFindsWhatAPassOverAllMissionsFinds() {
        List<Sample> all = IntStream.range(0, 6000)
                .mapToObj(this::sample)
                .sorted(Comparator.comparing(Sample::id).reversed())
                .toList();
        commit(all.stream().map(mission -> Rows.submit(mission.row())));
        int found = 0;
        for (int round = 0; round < 120; round++) {
            MissionFilter filter = filter(all);
            List<Sample> expected =
                    all.stream().filter(mission -> mission.meets(filter)).toList();
            assertThat(ids(filter, 1 + expected.size() / 3))
                    .as("%s", filter)
                    .isEqualTo(expected.stream().map(Sample::id).toList());
            assertThat(outcomes(filter))
                    .as("%s", filter)
                    .isEqualTo(expected.stream()
                            .filter(mission -> mission.ended() != null)
                            .map(Sample::outcome)
                            .sorted()
                            .toList());
            found += expected.isEmpty() ? 0 : 1;
        }
        assertThat(found).isGreaterThan(60);
    }

    @Test
    void aNameIsTextInAnyCase() {
        List<String> names = List.of(
                "50% off",
                "500 off", "a_b", "axb", "Straße ÜBER", "ΟΔΟΣ 1", "back\\slash!", "nul\0 \uD83E", "Cafe\u0301 🤖");
        List<Sample> all =
                names.stream().map(name -> named(name, "tree", Map.of())).toList();
        commit(all.stream().map(mission -> Rows.submit(mission.row())));

        Map.of(
                        "0% ",
                        0,
                        "_",
                        2,
                        "STRASSE über",
                        4,
                        "οδος",
                        5,
                        "δοσ 1",
                        5,
                        "k\\s",
                        6,
                        "!",
                        6,
                        "l\0",
                        7,
                        "CAFÉ 🤖",
                        8,
                        "%",
                        0)
                .forEach((part, index) -> assertThat(ids(by(part, null), 9))
                        .as(part)
                        .containsExactly(all.get(index).id()));
    }

    @Test
    void theIndexFollowsAMissionUntilItIsRemoved() {
        String label = "note:" + "長".repeat(256);
        Sample first = named("job", "old", Map.of("note", "長".repeat(256)));
        commit(Stream.of(Rows.submit(first.row())));
        Sample last = new Sample(first.id(), "job", null, "FAILED", null, "new", first.labels(), NOW, NOW + 5);
        assertThat(ids(by(null, "old"), 9)).containsExactly(first.id());
        assertThat(outcomes(by(null, null))).isEmpty();

        commit(Stream.of(
                new Change.UpdateMission(last.row()), new Change.ReplaceRecipe(first.id(), "hash", "next", "body")));
        commit(Stream.of(new Change.UpdateMission(last.row())));
        assertThat(ids(by(null, "old"), 9)).isEmpty();
        assertThat(ids(by("job", "new", label), 9)).containsExactly(first.id());
        assertThat(outcomes(by(null, null))).containsExactly("new FAILED 5");

        new Retention(database, new StoreSettings.Keep(Duration.ofDays(1), Duration.ofDays(1)))
                .sweep(NOW + Duration.ofDays(2).toMillis());
        commit(Stream.of(new Change.UpdateMission(last.row())));
        assertThat(List.of("missions", "mission_names", "mission_terms", "outcomes"))
                .allMatch(table -> database.read().number("select count(*) from " + table) == 0);
    }

    @Test
    void aSearchThatTakesTooLongIsStoppedAndHoldsUpNoCommit() {
        String endless =
                "with recursive numbers (n) as (select 1 union all select n + 1 from numbers) select n from numbers";
        assertThatThrownBy(() -> database.searches().run(Duration.ofMillis(100), sql -> {
                    sql.each(endless, row -> {
                        if (row.getLong(1) == 1) {
                            commit(Stream.of(Rows.submit(
                                    named("meanwhile", null, Map.of()).row())));
                        }
                    });
                    return true;
                }))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("Narrow it");
        assertThatThrownBy(() -> database.searches().run(Duration.ofMillis(100), sql -> {
                    if (kind.equals("postgres")) {
                        sql.script("set local statement_timeout = 100");
                    }
                    return sql.texts(endless + " where n < 0");
                }))
                .hasMessageContaining("Narrow it");
        assertThat(ids(by("meanwhile", null), 9)).hasSize(1);
    }

    private Sample sample(int number) {
        long at = NOW + random.nextInt(SPAN_MILLIS);
        long created = at + (random.nextInt(200) == 0 ? random.nextInt(200_000) - 100_000 : random.nextInt(20));
        int state = random.nextBoolean() ? 0 : random.nextInt(STATES.size());
        long lasts = random.nextInt(10) == 0 ? random.nextInt(SPAN_MILLIS) : random.nextInt(60_000) - 5000;
        return new Sample(
                new Ids(random).next(0, at),
                "job " + number,
                random.nextInt(9) == 0 ? null : "r" + rare(),
                STATES.get(state),
                state < 3 ? null : List.of("robot", "link").get(random.nextInt(2)),
                random.nextInt(9) == 0 ? null : "t" + rare(),
                Map.of("site", "s" + rare(), "shift", "a:" + rare()),
                created,
                state < 3 ? created + lasts : null);
    }

    /** Each number comes half as often as the one before. */
    private int rare() {
        return Integer.numberOfTrailingZeros(random.nextInt() | 64);
    }

    private MissionFilter filter(List<Sample> all) {
        Sample edge = all.get(random.nextInt(all.size()));
        return new MissionFilter(
                sometimes()
                        ? Set.copyOf(List.of(STATES.get(random.nextInt(5)), STATES.get(random.nextInt(5))))
                        : Set.of(),
                sometimes() ? "r" + rare() : null,
                sometimes() ? "B " + (1 + random.nextInt(9)) : null,
                Stream.of("site:s" + rare(), "shift:a:" + rare())
                        .filter(label -> sometimes())
                        .toList(),
                sometimes() ? "t" + rare() : null,
                random.nextInt(10) == 0 ? Set.of("link") : Set.of(),
                sometimes() ? Instant.ofEpochMilli(edge.created() - random.nextInt(2)) : null,
                sometimes() ? Instant.ofEpochMilli(all.get(random.nextInt(2000)).created() + random.nextInt(2)) : null,
                sometimes() ? Instant.ofEpochMilli(edge.ended() == null ? edge.created() : edge.ended()) : null,
                null);
    }

    private boolean sometimes() {
        return random.nextInt(4) == 0;
    }

    private Sample named(String name, String tree, Map<String, String> labels) {
        return new Sample(new Ids(random).next(0, NOW), name, null, "RUNNING", null, tree, labels, NOW, null);
    }

    private static MissionFilter by(String name, String tree, String... labels) {
        return new MissionFilter(Set.of(), null, name, List.of(labels), tree, Set.of(), null, null, null, null);
    }

    private void commit(Stream<Change> changes) {
        List<Change> all = changes.toList();
        for (int from = 0; from < all.size(); from += 500) {
            store.commit(
                    List.of(new MissionStore.Group(lease, all.subList(from, Math.min(all.size(), from + 500)))), NOW);
        }
    }

    private List<String> ids(MissionFilter filter, int limit) {
        List<String> ids = new ArrayList<>();
        List<String> page;
        do {
            page = search.summaries(filter, ids.isEmpty() ? null : ids.get(ids.size() - 1), limit);
            assertThat(page.size()).isLessThanOrEqualTo(limit);
            page.forEach(summary ->
                    ids.add(summary.substring(summary.indexOf("\"id\":") + 6).substring(0, Ids.MISSION_LENGTH)));
        } while (page.size() == limit);
        return ids;
    }

    private List<String> outcomes(MissionFilter filter) {
        List<String> outcomes = new ArrayList<>();
        search.tally(
                filter,
                MissionSearch.Grouping.TREE,
                (key, state, millis) -> outcomes.add(key + " " + state + " " + millis));
        return outcomes.stream().sorted().toList();
    }
}
