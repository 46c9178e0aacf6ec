package dev.sortie.shard;

import dev.sortie.common.Json;
import dev.sortie.executor.Loop;
import dev.sortie.executor.Timer;
import dev.sortie.mission.Mission;
import dev.sortie.model.EventData;
import dev.sortie.model.RobotView;
import dev.sortie.robot.RobotSpec;
import dev.sortie.robot.session.RobotAction;
import dev.sortie.robot.session.RobotSession;
import dev.sortie.store.Change;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What users see of one robot: its view, and its changes in the fleet's event stream. */
final class RobotReporter {
    private static final int QUEUE_SHOWN = 100;

    private final Loop loop;
    private final ShardWriter writer;
    private final RobotSession session;
    private final RobotHolds holds;
    private final TurnOrder turns;
    private final IdleRuns idle;
    private EventData.@Nullable RobotChange announced;
    private boolean writing;
    private boolean deleted;

    RobotReporter(
            Loop loop, ShardWriter writer, RobotSession session, RobotHolds holds, TurnOrder turns, IdleRuns idle) {
        this.loop = loop;
        this.writer = writer;
        this.session = session;
        this.holds = holds;
        this.turns = turns;
        this.idle = idle;
    }

    RobotView view(boolean configured, boolean withNodes) {
        RobotSpec robot = session.spec();
        long heardAt = session.heardAt();
        Mission first = turns.first();
        List<String> waiting =
                turns.waiting().limit(QUEUE_SHOWN).map(Mission::id).toList();
        return new RobotView(
                robot.id(),
                robot.adapter(),
                robot.url(),
                configured,
                link(),
                session.linkProblem(),
                session.shownTelemetry(),
                heardAt == Timer.NEVER ? null : Math.max(0, loop.now() - heardAt),
                first == null ? turns.firstParked() : first.id(),
                first == null ? null : RobotView.CurrentMission.of(first.shownSummary()),
                waiting,
                turns.waitingCount(),
                turns.preemptedCount(),
                session.actions().isBlocked(),
                session.actions().unconfirmedCancels().stream()
                        .map(RobotAction::id)
                        .toList(),
                holds.current().strongest(),
                holds.current().all(),
                robot.afterFailure(),
                robot.labels(),
                robot.idle(),
                idle.error(),
                withNodes ? session.leaves() : null);
    }

    /** At most one write is under way. When it is done, the latest state follows. */
    void announceIfChanged() {
        EventData.RobotChange state = new EventData.RobotChange(
                session.spec().id(),
                link(),
                session.linkProblem(),
                session.actions().isBlocked(),
                holds.current().strongest(),
                deleted);
        if (!writing && !state.equals(announced)) {
            announced = state;
            writing = true;
            writer.commit(List.of(new Change.Announce("robot", state.id(), Json.write(state))), () -> {
                writing = false;
                announceIfChanged();
            });
        }
    }

    void announceDeleted() {
        deleted = true;
        announceIfChanged();
    }

    private RobotView.LinkState link() {
        return session.isOnline() ? RobotView.LinkState.ONLINE : RobotView.LinkState.OFFLINE;
    }
}
