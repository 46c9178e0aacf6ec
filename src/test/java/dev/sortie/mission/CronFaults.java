package dev.sortie.mission;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.model.MissionSummary;
import dev.sortie.schedule.ScheduleRun;
import dev.sortie.schedule.ScheduleState;
import dev.sortie.schedule.Timetable;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;

/** The cron schedule of a {@link FaultSchedule}. It fires every few seconds until the faults end. */
final class CronFaults {
    private static final String NOT_SOON = "0 0 29 2 *";

    private final World world;
    private final ModelSchedules schedules;
    private final ProcessFaults process;
    private final String cron;
    private final String nodes;

    /** The times after the first and up to the second must all be accounted for. */
    private Instant since;

    private Instant through;
    private Instant faultsEnd;

    CronFaults(World world, Random random, ProcessFaults process) {
        this.world = world;
        this.process = process;
        schedules = world.schedules;
        cron = "*/" + random.nextInt(4, 12) + " * * * * *";
        nodes = List.of("<AlwaysSuccess/>", "<Sleep msec='3000'/>", "<Drive/>").get(random.nextInt(3));
        schedules.lateMillis = random.nextBoolean() ? 60_000 : 2000;
        schedules.travelMillis = () -> faultsEnd != null || random.nextInt(3) > 0 ? -1 : random.nextLong(8000);
    }

    /** It may be put again, which changes none of its times. */
    CompletableFuture<?> put() {
        return schedules
                .put(cron, nodes)
                .thenAccept(put -> since = put.created() ? put.state().through() : since);
    }

    /** To be asked again and again after the faults have ended. It stops the schedule once that has caught up. */
    boolean isQuiet() {
        faultsEnd = faultsEnd != null ? faultsEnd : Instant.ofEpochMilli(world.wallMillis());
        ScheduleState state = schedules.state();
        if (state == null || state.definition().cron().equals(NOT_SOON)) {
            return state == null || state.pending() == null;
        }
        if (state.through().isAfter(faultsEnd)) {
            through = state.through();
            var unused = schedules.put(NOT_SOON, nodes);
        }
        return false;
    }

    void check() {
        assertThat(isQuiet()).as("the schedule catches up").isTrue();
        if (process.hasRestored() || through == null) {
            return;
        }
        List<ScheduleRun> runs = schedules.runs();
        Timetable timetable = new Timetable(cron, "UTC");
        Instant time = since != null
                ? timetable.after(since)
                : runs.isEmpty() ? null : runs.get(0).time();
        for (; time != null && !time.isAfter(through); time = timetable.after(time)) {
            Instant due = time;
            assertThat(runs)
                    .filteredOn(run ->
                            !due.isBefore(run.time()) && !due.isAfter(requireNonNullElse(run.until(), run.time())))
                    .as("%s either fired or was skipped, once", due)
                    .hasSize(1);
        }
        List<MissionSummary> missions = schedules.missions();
        assertThat(missions.stream().map(MissionSummary::id))
                .as("each time that fired made one mission, and no other time made any")
                .containsExactlyInAnyOrderElementsOf(runs.stream()
                        .map(ScheduleRun::mission)
                        .filter(Objects::nonNull)
                        .toList());
        for (int i = 1; i < missions.size(); i++) {
            assertThat(missions.get(i).createdAt())
                    .as("its missions never overlap")
                    .isAfterOrEqualTo(missions.get(i - 1).endedAt());
        }
    }
}
