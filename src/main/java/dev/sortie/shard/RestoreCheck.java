package dev.sortie.shard;

import dev.sortie.mission.Mission;
import dev.sortie.robot.Report;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds out from a robot's first report that the store has gone back, as it does when a backup is restored. */
final class RestoreCheck {
    private static final Pattern ACTION_ID = Pattern.compile("(.{36})-(\\d{1,18})(-.*)?");

    private RestoreCheck() {}

    /** A start is stored before it is sent. So this gives the first mission that lacks a start which its robot knows. */
    static Optional<String> missionBehind(List<Mission> missions, List<Report.ActionStatus> remembered) {
        Map<String, Long> runs = missions.stream().collect(Collectors.toMap(Mission::id, Mission::runs));
        return remembered.stream()
                .map(action -> ACTION_ID.matcher(action.id()))
                .filter(id ->
                        id.matches() && Long.parseLong(id.group(2)) > runs.getOrDefault(id.group(1), Long.MAX_VALUE))
                .map(id -> id.group(1))
                .findFirst();
    }
}
