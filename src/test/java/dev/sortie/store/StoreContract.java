package dev.sortie.store;

import static dev.sortie.store.MissionStore.Outcome.COMMITTED;
import static dev.sortie.store.MissionStore.Outcome.FENCED;
import static dev.sortie.store.MissionStore.Outcome.KEY_TAKEN;
import static dev.sortie.store.Rows.FIRST_EVENT;
import static dev.sortie.store.Rows.NOW;
import static dev.sortie.store.Rows.ended;
import static dev.sortie.store.Rows.event;
import static dev.sortie.store.Rows.group;
import static dev.sortie.store.Rows.live;
import static dev.sortie.store.Rows.submit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.common.Json;
import dev.sortie.common.Refusal;
import dev.sortie.store.MissionStore.Group;
import dev.sortie.store.MissionStore.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the store does on either database. */
abstract class StoreContract {
    private static final long DAY = Duration.ofDays(1).toMillis();

    Database database;
    MissionStore store;
    Lease lease;

    /** Opens the same store each time within a test. */
    abstract Database open();

    @BeforeEach
    void openStore() {
        database = open();
        store = Rows.missionStore(database);
        lease = store.acquire(0, NOW);
    }

    @AfterEach
    void closeStore() {
        database.close();
    }

    List<Outcome> commit(Change... changes) {
        return store.commit(List.of(group(lease, changes)), NOW);
    }

    @Test
    void keepsEverythingWhenOpenedAgain() {
        MissionRow paused = live("a", "Förderer 🤖", "PAUSED");
        commit(submit(live("a", "Förderer 🤖", "QUEUED"), "key"), new Change.PutRobot("r", "old"), event("one"));
        commit(new Change.UpdateMission(paused), Rows.part("a", 0, "first"), new Change.PutRobot("r", "new"));
        commit(Rows.part("a", 1, "second"), submit(ended("b", "hash", NOW)));
        closeStore();
        openStore();

        assertThat(store.liveMissions(0)).containsExactly(paused);
        assertThat(store.liveMissions(1)).isEmpty();
        assertThat(store.mission("b")).isEqualTo(ended("b", "hash", NOW));
        assertThat(store.recipe("hash")).isEqualTo("body of hash");
        assertThat(store.claim("key")).isEqualTo(new KeyClaim("key", "print of a", "a"));
        assertThat(Rows.parts(store, "a", 0, 9)).containsExactly("first", "second");
        assertThat(Rows.parts(store, "a", 1, 9)).containsExactly("second");
        assertThat(Rows.parts(store, "a", 0, 1)).containsExactly("first");
        assertThat(store.robots(0)).containsExactly("new");
        assertThat(store.eventsAfter(0, 9)).containsExactly(new FleetEvent(FIRST_EVENT, "mission", null, "one"));
    }

    @Test
    void aNewLeaseFencesTheOldOneAndNoOtherShard() {
        Lease other = store.acquire(1, NOW);
        assertThat(lease).isEqualTo(new Lease(0, NOW / 1000, NOW, 0));
        store.commit(List.of(group(lease)), NOW + 5);
        Lease next = store.acquire(0, NOW - DAY);
        assertThat(next).isEqualTo(new Lease(0, lease.epoch() + 1, NOW - DAY, -DAY - 5));

        assertThat(store.commit(
                        List.of(
                                group(lease, submit(live("old", null, "RUNNING"), "key"), event("old")),
                                group(other, event("other")),
                                group(next, submit(live("new", null, "RUNNING"), "key"))),
                        NOW))
                .containsExactly(FENCED, COMMITTED, COMMITTED);
        assertThat(store.mission("old")).isNull();
        assertThat(store.eventsAfter(0, 9)).extracting(FleetEvent::data).containsExactly("other");
        assertThat(store.acquire(0, NOW + DAY).epoch()).isEqualTo((NOW + DAY) / 1000);
    }

    @Test
    void downtimeAddsUpOverLeasesWhetherOrNotTheyCommitted() {
        store.commit(List.of(group(lease)), NOW + 1000);
        assertThat(store.acquire(0, NOW + DAY).downtime()).isEqualTo(DAY - 1000);
        assertThat(store.acquire(0, NOW + DAY + 7).downtime()).isEqualTo(DAY - 993);
    }

    @Test
    void aScheduleKeepsItsMissionUntilItIsReplacedOrDeleted() {
        commit(new Change.PutSchedule("b", "new", "first"), new Change.PutSchedule("b", "fired", null));
        commit(new Change.PutSchedule("a", "new", "gone"), new Change.DeleteSchedule("a"));
        store.commit(List.of(group(store.acquire(1, NOW), new Change.PutSchedule("B", "other", "its"))), NOW);
        commit(new Change.PutSchedule("b", "again", null));
        ScheduleStore schedules = store.schedules();
        assertThat(schedules.inShard(0)).isEqualTo(Map.of("b", "again"));
        assertThat(schedules.mission("b")).isEqualTo("first");
        assertThat(schedules.mission("a")).isNull();
        assertThat(schedules.page("", 1)).containsOnlyKeys("B");
        assertThat(schedules.page("B", 9)).containsOnlyKeys("b");
        commit(new Change.DeleteSchedule("b"), new Change.PutSchedule("b", "anew", "second"));
        assertThat(schedules.state("b") + " " + schedules.mission("b")).isEqualTo("anew second");
    }

    @Test
    void aClosedKeyMakesNoMissionAndIsRemovedAfterADay() {
        commit(submit(live("a", null, "RUNNING"), "used"), new Change.CloseKey("used"), new Change.CloseKey("closed"));
        assertThat(commit(submit(live("b", null, "RUNNING"), "closed"))).containsExactly(Outcome.KEY_TAKEN);
        store.commit(List.of(group(lease, new Change.CloseKey("later"))), NOW + DAY + 1);
        assertThat(store.claim("closed")).isNull();
        assertThat(store.claim("later")).isNotNull();
        assertThat(store.claim("used").mission()).isEqualTo("a");
    }

    @Test
    void aRobotsStateGoesWithIt() {
        commit(new Change.PutRobot("r", "spec"), new Change.PutRobotState("r", "old"));
        commit(new Change.PutRobotState("r", "new"), new Change.PutRobotState("configured", "its"));
        assertThat(store.robotStates(0)).isEqualTo(Map.of("r", "new", "configured", "its"));

        commit(new Change.DeleteRobot("r"));
        assertThat(store.robotStates(0)).containsOnlyKeys("configured");
    }

    @Test
    void dataThatCanNeverBeStoredIsToldFromAnOutage() {
        assertThatThrownBy(() -> commit(new Change.PutRobotState("r", null))).isInstanceOf(MissionStore.Rejected.class);
        assertThatThrownBy(() -> commit(new Change.PutRobotState("r\0", "state")))
                .isInstanceOf(MissionStore.Rejected.class);
        assertThat(commit(new Change.PutRobot("r", "spec"))).containsExactly(COMMITTED);
    }

    @Test
    void aKeyBelongsToOneMissionUntilThatIsRemoved() {
        assertThat(store.commit(
                        List.of(
                                group(lease, submit(live("a", null, "QUEUED"), "key")),
                                group(
                                        lease,
                                        submit(live("b", null, "QUEUED"), "key"),
                                        submit(live("c", null, "QUEUED"), "other"),
                                        event("b")),
                                group(
                                        lease,
                                        new Change.UpdateMission(live("b", null, "RUNNING")),
                                        Rows.part("b", 0, "x")),
                                group(lease, Rows.part("a", 0, "x"), new Change.DeleteMission("a")),
                                group(lease, submit(live("d", null, "QUEUED"), "key"))),
                        NOW))
                .containsExactly(COMMITTED, KEY_TAKEN, COMMITTED, COMMITTED, COMMITTED);
        assertThat(store.liveMissions(0)).extracting(MissionRow::id).containsExactly("d");
        assertThat(store.claim("key").mission()).isEqualTo("d");
        assertThat(store.claim("other")).isNull();
        assertThat(count("history")).isZero();
        assertThat(store.lastEventId()).isZero();
    }

    @Test
    void theLastCheckpointCountsHoweverItIsWritten() {
        MissionRow running = live("a", "r", "RUNNING");
        commit(submit(live("a", "r", "QUEUED")));
        commit(new Change.UpdateCheckpoint("a", "earlier"), new Change.UpdateMission(running));
        assertThat(store.mission("a")).isEqualTo(running);

        commit(new Change.UpdateMission(running), new Change.UpdateCheckpoint("a", "later"));
        assertThat(store.mission("a"))
                .extracting(MissionRow::summary, MissionRow::checkpoint)
                .containsExactly(running.summary(), "later");
    }

    @Test
    void anEndedMissionIsNotBroughtBackByAnEarlierCheckpoint() {
        commit(submit(ended("a", "hash", NOW)));
        commit(new Change.UpdateMission(live("a", null, "RUNNING")));
        commit(new Change.UpdateCheckpoint("a", "earlier"));
        assertThat(store.mission("a")).isEqualTo(ended("a", "hash", NOW));
    }

    @Test
    void aRepeatedCommitChangesNothingButTheEvents() {
        Group first = group(lease, submit(live("a", "r", "QUEUED"), "key"), Rows.part("a", 0, "x"), event("e"));
        store.commit(List.of(first), NOW);

        assertThat(store.commit(List.of(first, group(lease, new Change.UpdateMission(live("a", "r", "RUNNING")))), NOW))
                .containsExactly(COMMITTED, COMMITTED);
        assertThat(store.liveMissions(0)).containsExactly(live("a", "r", "RUNNING"));
        assertThat(Rows.parts(store, "a", 0, 9)).containsExactly("x");
        assertThat(store.lastEventId()).isEqualTo(FIRST_EVENT + 1);
    }

    @Test
    void aFailedCommitLeavesNothingAndItsRetryWritesTheRecipe() {
        Change mission = submit(live("a", null, "QUEUED"), "key");
        assertThatThrownBy(() -> commit(mission, event("e"), Rows.part("a", 0, null)))
                .isInstanceOf(RuntimeException.class);
        assertThat(store.mission("a")).isNull();
        assertThat(store.claim("key")).isNull();

        commit(mission, event("e"));
        assertThat(store.recipe("hash")).isEqualTo("body of hash");
        assertThat(store.lastEventId()).isEqualTo(FIRST_EVENT);
    }

    @Test
    void changesToARobotApplyInOrder() {
        commit(new Change.PutRobot("a", "a"), new Change.PutRobot("b", "b"));
        commit(
                new Change.DeleteRobot("a"),
                new Change.PutRobot("a", "again"),
                new Change.PutRobot("b", "x"),
                new Change.DeleteRobot("b"));
        assertThat(store.robots(0)).containsExactly("again");
    }

    @Test
    void listsNewestFirstInTheOrderOfBytes() {
        commit(
                submit(live("0-f", "r1", "QUEUED")), submit(live("00a", "r2", "RUNNING")),
                submit(live("09z", "r1", "RUNNING")), submit(live("0a0", null, "PAUSED")));

        assertThat(store.summaries(Set.of(), null, null, 9))
                .containsExactly("0a0 PAUSED", "09z RUNNING", "00a RUNNING", "0-f QUEUED");
        assertThat(store.summaries(Set.of(), null, "09z", 1)).containsExactly("00a RUNNING");
        assertThat(store.summaries(Set.of(), "r1", null, 9)).containsExactly("09z RUNNING", "0-f QUEUED");
        assertThat(store.summaries(Set.of("RUNNING"), "r1", null, 9)).containsExactly("09z RUNNING");
        assertThat(store.summaries(Set.of("QUEUED", "RUNNING"), null, null, 2))
                .containsExactly("09z RUNNING", "00a RUNNING");
        assertThat(store.summaries(Set.of("QUEUED", "RUNNING"), "r1", "09z", 9)).containsExactly("0-f QUEUED");
        assertThat(store.summaries(Set.of(), "' or ''='", null, 9)).isEmpty();
        assertThat(store.mission("0a0\0")).isNull();
    }

    /** The database's plan for a query, as text. */
    abstract String plan(Clause query);

    private String plan(MissionFilter filter) {
        return Listing.pageQueries(database.read(), filter, null, 50).stream()
                .map(this::plan)
                .toList()
                .toString();
    }

    @Test
    void listsFromTheIndexOfItsFilterWhateverTheStatisticsSay() {
        commit(IntStream.range(0, 2000)
                .mapToObj(i -> submit(live("m" + i, "r", "RUNNING")))
                .toArray(Change[]::new));
        database.write(sql -> sql.update("analyze missions"));

        assertThat(plan(MissionFilter.of(Set.of("RUNNING"), null))).contains("missions_by_state ");
        assertThat(plan(MissionFilter.of(Set.of(), "r"))).contains("missions_by_robot ");
        assertThat(plan(MissionFilter.of(Set.of("RUNNING"), "r"))).contains("missions_by_state_and_robot ");
    }

    @Test
    void eventsAreReadFromAnyIdWithoutGaps() {
        List<FleetEvent> all = new ArrayList<>();
        for (int size : IntStream.concat(IntStream.generate(() -> 1).limit(40), IntStream.of(1200, 3))
                .toArray()) {
            Change[] batch = new Change[size];
            for (int i = 0; i < size; i++) {
                FleetEvent event =
                        new FleetEvent(FIRST_EVENT + all.size(), "robot", "r" + i, "{\"line\":\n" + all.size() + "}");
                all.add(event);
                batch[i] = new Change.Announce(event.type(), event.robot(), event.data());
            }
            commit(batch);
        }
        for (int after : new int[] {0, 39, 40, 539, 540, 1200, all.size()}) {
            assertThat(store.eventsAfter(after == 0 ? 0 : all.get(after - 1).id(), 100))
                    .isEqualTo(all.subList(after, Math.min(all.size(), after + 100)));
        }
    }

    @Test
    void eventIdsThatARestoreLostAreNeitherUsedAgainNorFollowed() {
        commit(event("kept"));
        store.commit(List.of(group(lease, event("lost"), event("lost too"))), NOW + 1);
        List<FleetEvent> lost = store.eventsAfter(FIRST_EVENT, 9);
        database.write(sql -> sql.update("delete from fleet_events where last_id > ?", FIRST_EVENT)
                + sql.update("update counters set value = ? where name = 'events'", FIRST_EVENT));

        store.commit(List.of(group(lease, event("a"), event("b"), event("c"))), NOW + 2);

        assertThat(store.eventsAfter(0, 9)).extracting(FleetEvent::data).containsExactly("kept", "a", "b", "c");
        assertThat(store.eventsAfter(FIRST_EVENT, 9))
                .hasSize(3)
                .allMatch(event -> event.id() > lost.get(1).id());
        assertThat(lost)
                .hasSize(2)
                .allMatch(event -> store.eventsAfter(event.id(), 9).isEmpty());
    }

    @Test
    void eventIdsRiseAndStayExactInJavaScriptWhateverTheClockSays() {
        for (long clock : new long[] {NOW, NOW - DAY, 0, Long.MAX_VALUE, NOW}) {
            store.commit(List.of(group(lease, event("e"))), clock);
        }
        assertThat(store.eventsAfter(0, 9))
                .extracting(FleetEvent::id)
                .hasSize(5)
                .isSorted()
                .doesNotHaveDuplicates()
                .allMatch(id -> id < 1L << 53);
    }

    @Test
    void eventsOfTheFirstReleaseLeadOnToNewOnes() {
        database.write(sql -> sql.update(
                        "insert into fleet_events (last_id, created_at, events) values (7, 0, ?)",
                        "[[\"robot\",\"r\",\"old\"]]")
                + sql.update("update counters set value = 7 where name = 'events'"));
        commit(event("new"));

        assertThat(store.eventsAfter(6, 9)).extracting(FleetEvent::data).containsExactly("old", "new");
        assertThat(store.eventsAfter(5, 9)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 0xD83E, 0xDD16})
    void anOddCharacterComesBackWholeOrIsRefused(int character) {
        String odd = "a" + (char) character;
        Map<String, String> value = Map.of(odd, odd + "🤖\\ud83e\\" + (char) character);
        String json = Json.write(value);
        commit(submit(live("m", "a?", "QUEUED")), Rows.part("m", 0, json), event(odd));

        assertThat(Json.read(Rows.parts(store, "m", 0, 1).get(0), Object.class)).isEqualTo(value);
        assertThat(store.eventsAfter(0, 9)).extracting(FleetEvent::data).containsExactly(odd);
        assertThat(store.summaries(Set.of(), odd, null, 9)).isEmpty();
        assertThatThrownBy(() -> new SqlLibraryStore(database).put("t", "{}", NOW, odd))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("cannot be stored");
    }

    @Test
    void readsDoNotWaitForAWrite() {
        commit(submit(live("a", null, "QUEUED")));
        MissionRow seen = database.write(sql -> {
            sql.update("update missions set state = 'RUNNING'");
            return store.mission("a");
        });
        assertThat(seen.state()).isEqualTo("QUEUED");
    }

    @Test
    void retentionRemovesOnlyWhatIsOldAndUnused() {
        List<Change> old = new ArrayList<>(List.of(submit(live("live", null, "RUNNING"), "kept")));
        for (int i = 0; i < 2 * Retention.BATCH + 1; i++) {
            old.add(submit(ended("old" + i, "recipe" + i, NOW), "key" + i));
        }
        IntStream.range(0, 25 * Retention.BATCH).forEach(part -> old.add(Rows.part("old7", part, "x")));
        old.add(event("old"));
        store.commit(List.of(new Group(lease, old)), NOW);
        long later = NOW + 32 * DAY;
        store.commit(
                List.of(group(
                        lease, submit(ended("new", "recipe0", later), "new"), Rows.part("new", 0, "x"), event("new"))),
                later);

        try (Retention retention =
                new Retention(database, new StoreSettings.Keep(Duration.ofDays(30), Duration.ofDays(1)))) {
            retention.sweep(NOW + DAY - 1);
            assertThat(count("missions")).isEqualTo(2 * Retention.BATCH + 3);
            assertThat(count("fleet_events")).isEqualTo(2);
            retention.sweep(later);
        }
        assertThat(database.read().texts("select id from missions")).containsExactlyInAnyOrder("live", "new");
        assertThat(database.read().texts("select hash from claims")).containsExactlyInAnyOrder("kept", "new");
        assertThat(database.read().texts("select hash from recipes")).containsExactlyInAnyOrder("hash", "recipe0");
        assertThat(database.read().texts("select mission from history")).containsExactly("new");
        assertThat(store.eventsAfter(0, 9)).isEmpty();
        assertThat(store.eventsAfter(FIRST_EVENT, 9))
                .containsExactly(new FleetEvent(later * 1000 + 1, "mission", null, "new"));

        store.commit(List.of(group(lease, submit(ended("again", "recipe1", later)))), later);
        assertThat(store.recipe("recipe1")).isEqualTo("body of recipe1");
    }

    @Test
    void theLibraryAddsAVersionForEachDifferentPut() {
        LibraryStore library = new SqlLibraryStore(database);
        LibraryStore.Version first = library.put("dock", "one", NOW, "ada");
        long revision = library.revision();
        assertThat(library.put("dock", "one", NOW + 1, "bob")).isEqualTo(first);
        assertThat(library.delete("missing", null)).isFalse();
        assertThat(library.revision()).isEqualTo(revision);

        LibraryStore.Version second = library.put("dock", "two", NOW + 2, "bob");
        library.put("charge", "x", NOW, "ada");
        assertThat(second).isEqualTo(new LibraryStore.Version("dock", 2, "two", NOW + 2, "bob"));
        assertThat(library.latest())
                .isEqualTo(Map.of(
                        "charge",
                        new LibraryStore.Stamp(1, NOW, "ada"),
                        "dock",
                        new LibraryStore.Stamp(2, NOW + 2, "bob")));
        assertThat(library.find("dock", 1)).isEqualTo(first);
        assertThat(library.delete("dock", null)).isTrue();
        assertThat(library.find("dock", 1)).isNull();
        assertThat(library.revision()).isEqualTo(revision + 3);
    }

    @Test
    void concurrentPutsGetAVersionEach() {
        LibraryStore library = new SqlLibraryStore(database);
        assertThat(IntStream.range(0, 20)
                        .parallel()
                        .map(i -> library.put("t", "v" + i, NOW, "ada").version())
                        .sorted())
                .isEqualTo(IntStream.rangeClosed(1, 20).boxed().toList());
    }

    @Test
    void refusesToOpenAStoreInUse() {
        assertThatThrownBy(this::open).hasMessageContaining("Another Sortie process is already using");
        assertThat(commit()).containsExactly(COMMITTED);
    }

    private long count(String table) {
        return database.read().number("select count(*) from " + table);
    }
}
