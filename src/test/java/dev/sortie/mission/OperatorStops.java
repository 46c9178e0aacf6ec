package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.mission.checkpoint.Checkpoint;
import dev.sortie.model.Command;
import dev.sortie.model.MissionView;
import dev.sortie.robot.Report;
import dev.sortie.store.MissionRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Checks that nothing that an operator stopped moves again unasked. */
final class OperatorStops {
    private final World world;

    /** Missions that may start nothing. */
    private final Set<String> stopped = new HashSet<>();

    /** Actions whose stop got a 503. That holds only if the robot has carried it out when the process goes. */
    private final List<ModelRobot.Run> unstored = new ArrayList<>();

    private final Map<String, Integer> resumes = new HashMap<>();

    OperatorStops(World world) {
        this.world = world;
        world.weather.watchStart = start -> assertThat(stopped)
                .as("%s is sent although an operator stopped its mission", start.id())
                .doesNotContain(start.missionId());
    }

    CompletableFuture<MissionView> give(String id, Command command) {
        if (command == Command.RESUME) {
            resumes.merge(id, 1, Integer::sum);
            stopped.remove(id);
            unstored.removeIf(run -> run.start.missionId().equals(id));
            return world.fleet().command(id, command, "tester");
        }
        World.Instance process = world.instance;
        Integer resumesBefore = resumes.get(id);
        List<ModelRobot.Run> atWork = World.ROBOTS.stream()
                .flatMap(robot -> world.robot(robot).running().stream())
                .filter(run -> run.start.missionId().equals(id) && !process.network.hasCanceled(run.start.id()))
                .filter(run -> isWanted(id, run.start.id()))
                .toList();
        return world.fleet().command(id, command, "tester").whenComplete((view, failure) -> {
            if (!Objects.equals(resumes.get(id), resumesBefore)) {
                return;
            }
            if (failure == null) {
                stopped.add(id);
            } else if (failure.getMessage().contains("is being carried out") && world.instance == process) {
                unstored.addAll(atWork);
            }
        });
    }

    /** To be called just before another process starts. */
    void processReplaced() {
        unstored.stream()
                .filter(run -> run.state == Report.ActionState.CANCELED)
                .forEach(run -> stopped.add(run.start.missionId()));
        unstored.clear();
    }

    /** A backup knows nothing of what was stopped since. */
    void forget() {
        stopped.clear();
        unstored.clear();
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
