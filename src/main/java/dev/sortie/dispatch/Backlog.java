package dev.sortie.dispatch;

import dev.sortie.mission.Mission;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The missions that wait for a robot, grouped by what they ask of one. */
final class Backlog {
    private final Map<Demand.Terms, Demand> demands = new LinkedHashMap<>();
    private final Map<Mission, Demand> byMission = new HashMap<>();

    /** For each telemetry key, how many demands read it. */
    private final Map<String, Integer> readers = new TreeMap<>();

    int size() {
        return byMission.size();
    }

    Collection<Demand> demands() {
        return demands.values();
    }

    Set<String> telemetryKeys() {
        return readers.keySet();
    }

    @Nullable
    Demand demandOf(Mission mission) {
        return byMission.get(mission);
    }

    /** Returns the demand that it shares with others. */
    Demand add(Mission mission, Demand own) {
        Demand demand = demands.computeIfAbsent(own.terms, unused -> {
            own.telemetryKeys().forEach(key -> readers.merge(key, 1, Integer::sum));
            return own;
        });
        demand.missions.add(mission);
        byMission.put(mission, demand);
        return demand;
    }

    void remove(Mission mission) {
        Demand demand = byMission.remove(mission);
        if (demand != null && demand.missions.remove(mission) && demand.missions.isEmpty()) {
            demands.remove(demand.terms);
            demand.telemetryKeys()
                    .forEach(key -> readers.computeIfPresent(key, (same, count) -> count == 1 ? null : count - 1));
        }
    }

    /** The demand whose first mission is, by priority and age, the first of all that this robot fits. */
    @Nullable
    Demand firstFor(Candidate robot, boolean anySimulated) {
        Demand first = null;
        for (Demand demand : demands.values()) {
            if ((first == null || Mission.QUEUE_ORDER.compare(demand.missions.first(), first.missions.first()) < 0)
                    && demand.fit(robot.traits(), anySimulated) == Demand.Fit.FITS) {
                first = demand;
            }
        }
        return first;
    }
}
