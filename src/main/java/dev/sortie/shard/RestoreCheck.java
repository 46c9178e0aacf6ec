package dev.sortie.shard;

import dev.sortie.mission.Mission;
import dev.sortie.robot.Report;
import dev.sortie.store.Ids;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds out from a robot's first report that the store has gone back, as it does when a backup is restored. */
final class RestoreCheck {
    private static final Pattern ACTION_ID = Pattern.compile("(.{" + Ids.MISSION_LENGTH + "})-(\\d{1,18})(-.*)?");

    private RestoreCheck() {}

    /**
     * The first mission that lacks a start which its robot knows. Each start is stored before it is sent, so only a
     * restore explains that.
     */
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
