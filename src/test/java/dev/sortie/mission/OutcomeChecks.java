package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.archive.Archive;
import dev.sortie.common.Json;
import dev.sortie.engine.Failure;
import dev.sortie.model.MissionState;
import dev.sortie.model.MissionSummary;
import dev.sortie.robot.Report;
import dev.sortie.store.MissionRow;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** What must hold of each mission of a {@link FaultSchedule} when it ends, given what was done to it. */
final class OutcomeChecks {
    final Set<String> stepMissions = new HashSet<>();
    final Set<String> canceled = new HashSet<>();
    final Set<String> released = new HashSet<>();
    final Set<String> forced = new HashSet<>();
    final Set<String> poisoned = new HashSet<>();
    final Map<String, Long> sleepersSince = new HashMap<>();

    private final World world;
    private final ProcessFaults process;

    OutcomeChecks(World world, ProcessFaults process) {
        this.world = world;
        this.process = process;
    }

    /** A mission may end with an action running only if its error says that it gave up on its robot. */
    void checkEnded(MissionRow row) {
        MissionSummary summary = Json.read(row.summary(), MissionSummary.class);
        Failure error = summary.error();
        if (sleepersSince.containsKey(row.id())) {
            assertThat(world.uptime() - sleepersSince.get(row.id()))
                    .as("downtime never counts")
                    .isGreaterThanOrEqualTo(FaultSchedule.SLEEP_MILLIS);
        }
        if (row.robot() == null || poisoned.contains(row.id())) {
            return;
        }
        assertThat(error == null || !error.message().contains("offline for") || summary.startedAt() != null)
                .as("a queued mission waits for its link")
                .isTrue();
        if (error == null || !gaveUpOnRobot(error)) {
            assertThat(world.robot(row.robot()).running())
                    .as("%s ends while its action runs", row.summary())
                    .noneMatch(run -> run.start.missionId().equals(row.id()) && !released.contains(run.start.id()));
        }
        assertThat(error == null ? null : error.kind())
                .as(row.summary())
                .isNotIn(Failure.Kind.RECOVERY, Failure.Kind.ERROR);
    }

    void checkOutcome(String id) {
        MissionSummary mission = world.store.summaryOf(id);
        if (canceled.contains(id) && !poisoned.contains(id)) {
            assertThat(mission.state() == MissionState.CANCELED
                            || (mission.error() != null && mission.error().kind() == Failure.Kind.ROBOT))
                    .as("an acknowledged cancel holds: %s", mission)
                    .isTrue();
        }
        Map<String, Object> entries = world.archive().view(id).blackboard();
        if (entries.containsKey("bad")) {
            assertThat(entries)
                    .as("the clean-ups of %s run once, innermost first", id)
                    .containsEntry("bad", 0L);
            Failure error = mission.error();
            boolean excused = forced.contains(id)
                    || (error != null && (error.message().contains("clean-ups reached") || gaveUpOnRobot(error)));
            assertThat(excused
                            || IntStream.range(0, InterruptibleTrees.FINALLYS)
                                    .allMatch(own -> entries.get("f" + own).equals(0L)))
                    .as("every begun Finally of %s cleans up: %s", mission, entries)
                    .isTrue();
        }
        if (stepMissions.contains(id)) {
            List<ModelRobot.Run> done = world.robot(mission.robot()).runs.values().stream()
                    .filter(run -> run.start.missionId().equals(id) && run.state == Report.ActionState.SUCCEEDED)
                    .toList();
            // A reboot can take a result with it before anyone has heard of it, and so can a long outage after a
            // release.
            assertThat(done.stream()
                            .filter(run -> !(run.forgotten && released.contains(run.start.id())))
                            .map(run -> run.boot + "/" + run.start.inputs()))
                    .as("no finished step of %s runs again", id)
                    .doesNotHaveDuplicates();
            if (mission.state() == MissionState.SUCCEEDED) {
                assertThat(done.stream().map(run -> run.start.inputs()).distinct())
                        .hasSize(FaultSchedule.STEPS);
                assertThat(world.archive().view(id).blackboard()).containsEntry("done", (long) FaultSchedule.STEPS);
            }
        }
    }

    /** It begins with the step after the last that the failed mission knew to be done. */
    void checkRetry(String id) {
        Archive archive = world.archive();
        MissionSummary retry = world.store.summaryOf(id);
        world.robot(retry.robot()).runs.values().stream()
                .filter(run -> run.start.missionId().equals(id) && !process.hasRestored())
                .findFirst()
                .ifPresent(run -> assertThat(run.start.inputs().get("step"))
                        .as("the first step of the retry %s", id)
                        .isEqualTo(String.valueOf(
                                archive.view(retry.retryOf()).blackboard().getOrDefault("done", 0L))));
        RecordCheck.of(world, id);
    }

    private static boolean gaveUpOnRobot(Failure error) {
        return error.message().contains("offline for") || error.message().contains("did not confirm");
    }
}
