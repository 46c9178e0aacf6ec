package dev.sortie.shard;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.sortie.dispatch.Candidate;
import dev.sortie.dispatch.Demand;
import dev.sortie.mission.Mission;
import dev.sortie.model.Hold;
import dev.sortie.model.MissionSummary;
import dev.sortie.robot.Report;
import dev.sortie.robot.session.RobotSession;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A shard's robots as members of pools: it tells the dispatcher of them, and sends back what they cannot begin. */
public final class PoolRobots {
    /** For how long after a survey each change of a robot's availability is reported. */
    private static final long REPORTING_MILLIS = 3000;

    private final Shard shard;
    private final ShardCalls calls;

    /** Working an offer out takes a hash of all its leaves. */
    private final Cache<List<Report.Leaf>, Candidate.Offer> offers =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

    private Set<String> telemetryKeys = Set.of();
    private long reportUntil = Long.MIN_VALUE;
    private long serial;

    PoolRobots(Shard shard, ShardCalls calls) {
        this.shard = shard;
        this.calls = calls;
    }

    public List<Candidate> survey(Set<String> keys) {
        telemetryKeys = keys;
        reportUntil = shard.context().loop().now() + REPORTING_MILLIS;
        return shard.robots().queues().stream().map(this::candidate).toList();
    }

    public Candidate candidate(RobotQueue robot) {
        return new Candidate(
                robot.session().spec().id(), shard.lease().epoch(), ++serial, traits(robot, telemetryKeys));
    }

    ShardCalls calls() {
        return calls;
    }

    void availabilityChanged(RobotQueue robot) {
        if (shard.context().loop().now() < reportUntil) {
            calls.report(candidate(robot));
        }
    }

    /** Whether a mission that has come from its pool may stay. */
    boolean fits(Mission mission, RobotQueue robot) {
        return Demand.stillFits(mission, keys -> traits(robot, keys));
    }

    void sendBack(Mission mission) {
        MissionSummary summary = mission.summary();
        shard.context().observer().returnedToPool();
        shard.moves()
                .send(mission, summary.placed(null, summary.pool(), summary.priority()), null, "return", Hold.SERVICE);
    }

    private Candidate.Traits traits(RobotQueue robot, Set<String> keys) {
        RobotSession session = robot.session();
        Map<String, Object> telemetry = new HashMap<>();
        keys.forEach(key -> telemetry.computeIfAbsent(key, session.telemetry()::get));
        List<Report.Leaf> leaves = session.leaves();

        Candidate.Offer offer = leaves == null
                ? new Candidate.Offer("", session.isSimulated(), null)
                : offers.get(leaves, unused -> Candidate.Offer.of(robot.offer()));
        return new Candidate.Traits(robot.availability(), session.spec().labels(), offer, telemetry);
    }
}
