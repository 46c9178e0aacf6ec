package dev.sortie.robot.session;

import dev.sortie.executor.Loop;
import dev.sortie.executor.Timer;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.robot.Report;
import dev.sortie.robot.RobotAdapter;
import dev.sortie.robot.RobotSpec;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** All that is known about one robot: its link, leaves, telemetry and actions. Belongs to one loop. */
public final class RobotSession {
    public interface Listener {

        /** Called before any of them is dealt with. */
        void actionsInFirstReport(List<Report.ActionStatus> actions);

        void linkChanged();

        /** Values changed while the link was up. Null stands for one that was withdrawn. */
        void telemetryChanged(Map<String, @Nullable Object> changes);

        void cancelsChanged();

        /** Runs {@code then} on the loop once it is certain that no other process has taken the robot over. */
        void confirmOwnership(Runnable then);
    }

    private final DuplicateCheck duplicates;
    private final Listener listener;
    private final Link link;
    private final ActionLedger actions;
    private final RobotMemory memory;
    private final Telemetry telemetry = new Telemetry();
    private @Nullable List<Report.Leaf> leaves;

    public RobotSession(
            Loop loop,
            RobotSpec robot,
            RobotAdapter adapter,
            long epoch,
            RobotTimeouts timeouts,
            RandomGenerator jitter,
            MemoryBudget budget,
            DuplicateCheck duplicates,
            Listener listener) {
        this.duplicates = duplicates;
        this.listener = listener;
        memory = new RobotMemory(budget, robot);
        link = new Link(loop, robot, adapter, epoch, timeouts, jitter, budget, new LinkEvents());
        actions = new ActionLedger(loop, link, timeouts, listener);
        link.fireNext();
    }

    public RobotSpec spec() {
        return link.robot();
    }

    public boolean isSimulated() {
        return link.adapter().isSimulated();
    }

    public boolean isOnline() {
        return link.isUp();
    }

    /** Like {@link #isOnline}, but first ends a link that has been silent for too long. */
    public boolean verifyLink() {
        return link.verify();
    }

    /** Why the robot is offline, or null if it is online or the first attempt to reach it is under way. */
    public @Nullable String linkProblem() {
        return link.problem();
    }

    /** The loop's time at the last report, or {@link Timer#NEVER}. */
    public long heardAt() {
        return link.heardAt();
    }

    public Map<String, Object> telemetry() {
        return telemetry.values();
    }

    /** The telemetry as it is written to JSON, which any thread may read. */
    public Map<String, @Nullable Object> shownTelemetry() {
        return telemetry.snapshot();
    }

    /** The leaves that the robot offers, or null before it has said. */
    public @Nullable List<Report.Leaf> leaves() {
        return leaves;
    }

    /** How long this robot may take to confirm a cancel. */
    public long cancelMillis() {
        return link.traits().cancelMillis();
    }

    /** False if the robot says that it must not be sent this action again after an interruption. */
    public boolean repeats(String type) {
        return leaves == null || leaves.stream().noneMatch(leaf -> leaf.id().equals(type) && !leaf.mayBeRepeated());
    }

    public ActionLedger actions() {
        return actions;
    }

    /** Connects anew with other settings. Its address may change only while it has no open action. */
    public void replace(RobotSpec robot, RobotAdapter adapter) {
        leaves = null;
        memory.setSpec(robot);
        link.replace(robot, adapter);
    }

    /** Takes settings that the connection does not depend on. */
    public void amend(RobotSpec robot) {
        memory.setSpec(robot);
        link.amend(robot);
    }

    /** Lets go of the robot, and cancels nothing. */
    public void close() {
        link.close();
        actions.close();
        memory.close();
    }

    private @Nullable String foreignAction(Report report) {
        for (Report.ActionStatus status : report.actions()) {
            String other = status.state() == Report.ActionState.RUNNING
                    ? duplicates.duplicateByAction(spec().id(), status.id(), link.epoch())
                    : null;
            if (other != null) {
                return sameAs(other);
            }
        }
        return null;
    }

    private static String sameAs(String other) {
        return "it is the same robot as '" + other + "'; delete one of the two";
    }

    private final class LinkEvents implements Link.Listener {
        @Override
        public @Nullable String objection(Report first) {
            String other = duplicates.duplicateByBootId(spec().id(), first.bootId(), link.epoch());
            return other == null ? foreignAction(first) : sameAs(other);
        }

        @Override
        public long leastEpoch() {
            return duplicates.leastEpoch(spec().id());
        }

        @Override
        public void reported(Report report, boolean first) {
            String foreign = first ? null : foreignAction(report);
            if (foreign != null) {
                link.drop(foreign);
                return;
            }
            if (first) {
                telemetry.clear();
            }
            List<Report.Leaf> offered = report.nodes() != null || first ? report.nodes() : leaves;
            String excess = telemetry.update(report.telemetry(), offered, memory);
            if (excess != null) {
                link.drop(excess);
                return;
            }
            leaves = offered;
            if (first) {
                listener.actionsInFirstReport(report.actions());
                actions.linkRestored(report);
            } else if (!report.telemetry().isEmpty()) {
                listener.telemetryChanged(report.telemetry());
            }
            report.actions().forEach(status -> actions.reported(status, first));
            if (first) {
                listener.linkChanged();
            }
        }

        @Override
        public void lost() {
            actions.linkLost();
            listener.linkChanged();
        }
    }
}
