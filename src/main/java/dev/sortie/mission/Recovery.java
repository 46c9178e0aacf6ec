package dev.sortie.mission;

import dev.sortie.common.Json;
import dev.sortie.engine.Failure;
import dev.sortie.engine.Program;
import dev.sortie.engine.Programs;
import dev.sortie.engine.RemoteAction;
import dev.sortie.robot.RobotSpec;
import dev.sortie.script.ScriptException;
import dev.sortie.store.Change;
import dev.sortie.store.Lease;
import dev.sortie.store.MissionRow;
import dev.sortie.store.MissionStore;
import dev.sortie.tree.InvalidTreeException;
import dev.sortie.tree.Target;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;

/** Reads a shard from the store, and builds its robots and missions again. A mission that cannot be read fails alone. */
final class Recovery {
    private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);

    private final Services services;
    private final Lease lease;
    private final Map<String, RobotSpec> stored = new TreeMap<>();
    private final List<Found> missions = new ArrayList<>();
    private final List<Change> failures = new ArrayList<>();

    private record Found(MissionRow row, MissionSummary summary, Checkpoint checkpoint, Programs.Checked checked) {}

    /** Blocks. Throws if the store fails. */
    Recovery(Services services, int shard) {
        this.services = services;
        MissionStore store = services.store();
        lease = store.acquire(shard, services.time().wallMillis());
        for (String spec : store.robots(shard)) {
            try {
                RobotSpec robot = Json.read(spec, RobotSpec.class);
                stored.put(robot.id(), robot);
            } catch (JacksonException e) {
                LOG.error("A stored robot of shard {} is damaged, and must be registered again", shard);
            }
        }
        Map<String, Programs.Checked> programs = new HashMap<>();
        for (MissionRow row : store.liveMissions(shard)) {
            try {
                missions.add(new Found(
                        row,
                        Json.read(row.summary(), MissionSummary.class),
                        Checkpoint.read(row.checkpoint()),
                        programs.computeIfAbsent(row.recipe(), services.recipes()::load)));
            } catch (IllegalArgumentException | JacksonException | ScriptException e) {
                fail(row, e);
            }
        }
    }

    Lease lease() {
        return lease;
    }

    /** On the shard's loop. Completes once the missions that failed are on disk as such. */
    CompletableFuture<@Nullable Void> fill(Shard shard) {
        for (RobotSpec robot : services.configuredRobots()) {
            if (Ids.shardOf(robot.id()) == lease.shard()) {
                stored.remove(robot.id());
                shard.roster.add(robot, true);
            }
        }
        stored.values().forEach(robot -> shard.roster.add(robot, false));
        for (Found found : missions) {
            try {
                restore(shard, found);
            } catch (RuntimeException e) {
                fail(found.row(), e);
            }
        }
        shard.open();
        return failures.isEmpty()
                ? CompletableFuture.completedFuture(null)
                : shard.commit(failures, () -> {}).exceptionally(delayed -> null);
    }

    private void restore(Shard shard, Found found) {
        String robot = found.summary().robot();
        Lane lane = robot == null ? null : shard.roster.find(robot);
        if (robot != null && lane == null) {
            throw new IllegalArgumentException("its robot '" + robot + "' is no longer configured");
        }
        if (lane != null
                && lane.session.isSimulated()
                        != (found.checked().recipe().target().mode() == Target.Mode.SIMULATED_ROBOT)) {
            throw new IllegalArgumentException("its robot '" + robot + "' has changed between simulated and real");
        }
        Program program = found.checked().require();
        Checkpoint.Progress progress = found.checkpoint().progress();
        for (Checkpoint.OpenAction open : progress.actions()) {
            if (open.node() < 1
                    || open.node() > program.size()
                    || !(program.node(open.node()) instanceof RemoteAction)
                    || open.phase() == null) {
                throw new IllegalArgumentException("its checkpoint names an action that the tree does not have");
            }
        }
        long unsaved = Math.max(0, lease.previouslyAliveAt() - progress.savedAt());
        Mission mission = new Mission(
                shard,
                lane,
                found.summary(),
                found.row().recipe(),
                progress,
                unsaved,
                calls -> found.checkpoint().restore(program, calls),
                null);
        mission.calls.restore(progress.actions());
        shard.count(mission, found.checked().bytes());
        shard.enter(mission);
    }

    /** The checkpoint stays as it is. What the robot still does for the mission is cancelled as a stray. */
    private void fail(MissionRow row, RuntimeException cause) {
        String reason = cause instanceof InvalidTreeException
                ? "its tree no longer loads: " + cause.getMessage()
                : cause instanceof IllegalArgumentException
                        ? String.valueOf(cause.getMessage())
                        : "what is stored of it is damaged (" + cause.getClass().getSimpleName() + ")";
        LOG.atError()
                .addKeyValue("mission", row.id())
                .addKeyValue("robot", row.robot())
                .log("Mission {} cannot be recovered: {}", row.id(), StringUtils.normalizeSpace(reason));
        Instant now = Instant.ofEpochMilli(services.time().wallMillis());
        MissionSummary failed = summary(row, now)
                .ended(
                        Ending.failed(
                                Failure.Kind.RECOVERY,
                                "The mission cannot be recovered: " + StringUtils.stripEnd(reason, ".") + "."),
                        now,
                        lease.generation() * Mission.EVENT_IDS_A_LEASE + 2);
        MissionRow ended = MissionWrite.row(failed, row.shard(), row.recipe(), row.checkpoint());
        failures.add(new Change.UpdateMission(ended));
        failures.add(MissionWrite.announcement(failed, ended.summary()));
    }

    private static MissionSummary summary(MissionRow row, Instant now) {
        try {
            return Json.read(row.summary(), MissionSummary.class);
        } catch (JacksonException e) {
            return new MissionSummary(
                    row.id(),
                    "",
                    row.robot(),
                    MissionState.FAILED,
                    null,
                    null,
                    0,
                    0,
                    false,
                    null,
                    null,
                    "",
                    now,
                    null,
                    null,
                    null);
        }
    }
}
