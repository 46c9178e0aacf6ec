package dev.sortie.dispatch;

import dev.sortie.store.Ids;
import dev.sortie.store.MissionStore;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fleet's robots as the dispatcher last heard of them. */
final class Roster {
    /** For each shard that has been surveyed. */
    private final Map<Integer, Map<String, Candidate>> byShard = new TreeMap<>();

    /** The one that has been free for longest comes first. */
    private final Map<String, Candidate> free = new LinkedHashMap<>();

    /** Robots that a mission is on its way to. */
    private final Set<String> reserved = new HashSet<>();

    /** Is told of a free robot that is new among them, or has changed. */
    private final BiConsumer<String, Boolean> whenFree;

    private int size;
    private int real;

    Roster(BiConsumer<String, Boolean> whenFree) {
        this.whenFree = whenFree;
    }

    int size() {
        return size;
    }

    int freeCount() {
        return free.size();
    }

    @Nullable
    Candidate free(String robot) {
        return free.get(robot);
    }

    /** A real order must not pass for done because a demonstration robot has taken it. */
    boolean isAllSimulated() {
        return real == 0 && byShard.size() == MissionStore.SHARDS;
    }

    void surveyed(int shard, List<Candidate> robots) {
        Set<String> present = robots.stream().map(Candidate::robot).collect(Collectors.toSet());
        Map<String, Candidate> known = byShard.computeIfAbsent(shard, unused -> new TreeMap<>());
        for (String gone : known.keySet().stream()
                .filter(robot -> !present.contains(robot))
                .toList()) {
            count(known.remove(gone), -1);
            free.remove(gone);
        }
        robots.forEach(this::update);
    }

    void unreachable(int shard) {
        byShard.getOrDefault(shard, Map.of()).keySet().forEach(this::markOffline);
    }

    /** Counts a robot as offline until there is news of it. */
    void markOffline(String robot) {
        free.remove(robot);
        Map<String, Candidate> known = byShard.get(Ids.shardOf(robot));
        if (known != null) {
            known.computeIfPresent(robot, (same, candidate) -> candidate.outOfReach());
        }
    }

    void update(Candidate robot) {
        Map<String, Candidate> known = byShard.get(Ids.shardOf(robot.robot()));
        Candidate earlier = known == null ? null : known.get(robot.robot());
        if (known != null && (earlier == null || robot.isLaterThan(earlier))) {
            known.put(robot.robot(), robot);
            count(earlier, -1);
            count(robot, 1);
            refresh(robot);
        }
    }

    void reserve(String robot) {
        reserved.add(robot);
        free.remove(robot);
    }

    void unreserve(String robot) {
        reserved.remove(robot);
        Candidate latest = byShard.getOrDefault(Ids.shardOf(robot), Map.of()).get(robot);
        if (latest != null) {
            refresh(latest);
        }
    }

    /** Among equals, one that need not leave its idle tree, and then the one that has waited longest. */
    @Nullable
    Candidate bestFor(Demand demand) {
        Candidate best = null;
        double bestScore = 0;
        for (Candidate robot : free.values()) {
            if (demand.fit(robot.traits(), isAllSimulated()) == Demand.Fit.FITS) {
                double score = demand.preference(robot.traits());
                boolean idling = robot.traits().availability() == Candidate.Availability.IDLING;
                if (best == null
                        || score > bestScore
                        || (score == bestScore
                                && !idling
                                && best.traits().availability() == Candidate.Availability.IDLING)) {
                    best = robot;
                    bestScore = score;
                }
                if (!idling && !demand.hasPreference()) {
                    break;
                }
            }
        }
        return best;
    }

    Stream<Candidate> all() {
        return byShard.values().stream().flatMap(robots -> robots.values().stream());
    }

    void clear() {
        byShard.clear();
        free.clear();
        size = 0;
        real = 0;
    }

    private void refresh(Candidate robot) {
        if (robot.traits().availability().takesWork() && !reserved.contains(robot.robot())) {
            Candidate earlier = free.put(robot.robot(), robot);
            if (earlier == null || !earlier.traits().equals(robot.traits())) {
                whenFree.accept(robot.robot(), earlier == null);
            }
        } else {
            free.remove(robot.robot());
        }
    }

    private void count(@Nullable Candidate robot, int change) {
        size += robot == null ? 0 : change;
        real += robot == null || robot.traits().offer().simulated() ? 0 : change;
    }
}
