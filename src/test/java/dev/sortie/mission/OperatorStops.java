package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.mission.checkpoint.Checkpoint;
import dev.sortie.model.Command;
import dev.sortie.model.Hold;
import dev.sortie.model.MissionState;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.MissionView;
import dev.sortie.robot.Report;
import dev.sortie.robot.Start;
import dev.sortie.store.MissionRow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gives an operator's commands, and checks that nothing that they stopped moves again unasked. */
final class OperatorStops {
    private final World world;

    /** Missions that may start nothing. */
    private final Set<String> stopped = new HashSet<>();

    /** Missions that may only finish what is uninterruptible, and clean up. */
    private final Set<String> canceled = new HashSet<>();

    private final Set<String> maybeCanceled = new HashSet<>();

    /** Actions whose stop got a 503. That holds only if the robot has carried it out when the process goes. */
    private final List<ModelRobot.Run> unstored = new ArrayList<>();

    /** Robots and shards of the fleet, as "robot amr-1" or "fleet amr-1". */
    private final Set<String> held = new HashSet<>();

    /** For a mission or a hold, how many requests have come that may let it move again. */
    private final Map<String, Integer> releases = new HashMap<>();

    /** The robots that a restore has held, each with the number of its resumes up to then. */
    private Map<String, Integer> afterRestore = Map.of();

    OperatorStops(World world) {
        this.world = world;
        world.faults.watchStart = this::check;
    }

    CompletableFuture<MissionView> give(String id, Command command) {
        // A first cancel asks for the clean-ups, also of a paused mission.
        if (command == Command.RESUME || (command == Command.CANCEL && !canceled.contains(id))) {
            releases.merge(id, 1, Integer::sum);
            stopped.remove(id);
            unstored.removeIf(run -> run.start.missionId().equals(id));
        }
        World.Instance process = world.instance;
        Integer before = releases.get(id);
        List<ModelRobot.Run> atWork = World.ROBOTS.stream()
                .flatMap(robot -> world.robot(robot).running().stream())
                .filter(run -> run.start.missionId().equals(id) && !process.network.hasCanceled(run.start.id()))
                .filter(run -> isWanted(id, run.start.id()))
                .toList();
        return world.fleet().command(id, command, "tester").whenComplete((view, failure) -> {
            if (failure == null && command.cancels()) {
                canceled.add(id);
            }
            if (command == Command.RESUME || !Objects.equals(releases.get(id), before)) {
                return;
            }
            if (failure == null && command != Command.CANCEL) {
                stopped.add(id);
                maybeCanceled.remove(id);
            } else if (failure != null
                    && failure.getMessage().contains("is being carried out")
                    && world.instance == process) {
                unstored.addAll(atWork);
                if (command == Command.CANCEL) {
                    maybeCanceled.add(id);
                }
            }
        });
    }

    CompletableFuture<?> hold(String robot, boolean wholeFleet) {
        String name = (wholeFleet ? "fleet " : "robot ") + robot;
        Integer before = releases.get(name);
        CompletableFuture<?> request =
                wholeFleet ? world.fleet().holdFleet(robot) : world.fleet().hold(robot, Hold.Kind.OPERATOR);
        return request.thenRun(() -> {
            if (Objects.equals(releases.get(name), before)) {
                held.add(name);
            }
        });
    }

    CompletableFuture<?> resume(String robot, boolean wholeFleet) {
        String name = (wholeFleet ? "fleet " : "robot ") + robot;
        releases.merge(name, 1, Integer::sum);
        held.remove(name);
        return wholeFleet ? world.fleet().resumeFleet(robot) : world.fleet().resume(robot);
    }

    /** To be called just before another process starts. */
    void processReplaced() {
        unstored.stream()
                .filter(run -> run.state == Report.ActionState.CANCELED)
                .forEach(run -> stopped.add(run.start.missionId()));
        unstored.clear();
    }

    /** A backup knows nothing of what was stopped since. One that is marked holds every robot that has missions. */
    void restored(boolean marked) {
        Stream.of(stopped, canceled, unstored, held).forEach(Collection::clear);
        afterRestore = marked
                ? world.store.missions.values().stream()
                        .filter(row -> row.endedAt() == null && row.robot() != null)
                        .collect(Collectors.toMap(MissionRow::robot, row -> resumesOf(row.robot()), (one, same) -> one))
                : Map.of();
    }

    private int resumesOf(String robot) {
        return releases.getOrDefault("robot " + robot, 0) + releases.getOrDefault("fleet " + robot, 0);
    }

    private void check(Start start) {
        MissionSummary mission = world.store.summaryOf(start.missionId());
        if (world.robot(mission.robot()).refusesRepeat(start.id())) {
            // The reboot has wiped the only trace of a stop that could not be stored, and this start moves nothing.
            return;
        }
        // A cancel that got a 503 may have been stored all the same, and then its clean-ups run.
        boolean cleansUp = mission.state() == MissionState.CANCELING && maybeCanceled.contains(mission.id());
        assertThat(stopped.contains(mission.id()) && !cleansUp)
                .as("%s is sent although an operator stopped its mission", start.id())
                .isFalse();
        assertThat(!canceled.contains(mission.id())
                        || start.inputs().containsKey("cleanup")
                        || start.inputs().containsKey("protected"))
                .as("%s is sent after a cancel", start.id())
                .isTrue();
        if (!mission.overrideHold()) {
            assertThat(held)
                    .as("%s is sent under a hold", start.id())
                    .doesNotContain("robot " + mission.robot(), "fleet " + mission.robot());
            assertThat(afterRestore.getOrDefault(mission.robot(), -1))
                    .as("%s is sent after a restore", start.id())
                    .isNotEqualTo(resumesOf(mission.robot()));
        }
        start.inputs()
                .forEach((port, value) -> assertThat(!port.startsWith("closed") || ((Number) value).intValue() == 0)
                        .as("%s is sent before the clean-up of %s", start.id(), port)
                        .isTrue());
    }

    private boolean isWanted(String mission, String action) {
        MissionRow row = world.store.missions.get(mission);
        return row != null
                && Checkpoint.read(row.checkpoint()).progress().actions().stream()
                        .anyMatch(open -> open.id().equals(action)
                                && open.phase() != MissionView.Phase.CANCELING
                                && open.phase() != MissionView.Phase.SUSPENDED);
    }
}
