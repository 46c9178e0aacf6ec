package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.engine.Failure;
import dev.sortie.model.MissionState;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.PoolRule;
import dev.sortie.robot.Report;
import dev.sortie.robot.Start;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** What must hold in a {@link SiteSchedule}, judged by what the robots do and not by what the service believes. */
final class SiteChecks {
    /** The robots that may be standing in each resource. */
    private final Map<String, Set<String>> inside = new HashMap<>();

    private final Map<String, String> robotsByMission = new HashMap<>();
    private final World world;

    SiteChecks(World world) {
        this.world = world;
        for (String robot : world.configured) {
            world.robot(robot).whenStarted = run -> started(robot, run.start);
            world.robot(robot).whenEnded = run -> {
                if (run.state == Report.ActionState.SUCCEEDED) {
                    SiteTrees.split(run.start.inputs().get("leave")).forEach(name -> takeOut(robot, name));
                }
            };
        }
    }

    void takeOut(String robot, String resource) {
        inside.computeIfAbsent(resource, unused -> new TreeSet<>()).remove(robot);
    }

    void checkEnd(String id, boolean mayDeadlock) {
        MissionSummary mission = world.store.summaryOf(id);
        assertThat(mission.state().isFinal())
                .as("no mission is lost or starved: %s", mission)
                .isTrue();
        assertThat(mission.error() == null ? null : mission.error().kind())
                .as("%s", mission)
                .isNotIn(
                        Failure.Kind.RECOVERY,
                        Failure.Kind.ERROR,
                        mayDeadlock ? Failure.Kind.ERROR : Failure.Kind.DEADLOCK);
        if (mission.state() == MissionState.SUCCEEDED && mission.robot() != null) {
            assertThat(world.robot(mission.robot()).runs.values())
                    .as("%s has done its last step", id)
                    .anyMatch(run -> run.start.missionId().equals(id)
                            && run.start.type().equals("Lift")
                            && run.state == Report.ActionState.SUCCEEDED);
        }
    }

    /** Each rendezvous is for two, and its parties have its name as a label. */
    void checkRendezvous() {
        assertThat(world.store.missions.keySet().stream()
                        .map(world.store::summaryOf)
                        .filter(mission ->
                                mission.labels().containsKey("party") && mission.state() == MissionState.SUCCEEDED)
                        .collect(Collectors.groupingBy(
                                mission -> mission.labels().get("party"), Collectors.counting())))
                .allSatisfy((name, succeeded) -> assertThat(succeeded)
                        .as("the parties that met at %s", name)
                        .isEven());
    }

    private void started(String robot, Start start) {
        assertThat(robotsByMission.computeIfAbsent(start.missionId(), unused -> robot))
                .as("the one robot of mission %s", start.missionId())
                .isEqualTo(robot);
        PoolRule pool = world.store.summaryOf(start.missionId()).pool();
        if (pool != null) {
            assertThat(world.specs.apply(robot).labels()).containsAllEntriesOf(pool.wantedLabels());
        }
        for (String name : SiteTrees.split(start.inputs().get("enter"))) {
            Set<String> robots = inside.computeIfAbsent(name, unused -> new TreeSet<>());
            robots.add(robot);
            assertThat(robots)
                    .as("the robots in %s when %s starts", name, start.id())
                    .hasSizeLessThanOrEqualTo(SiteTrees.CAPACITIES.get(name));
        }
    }
}
