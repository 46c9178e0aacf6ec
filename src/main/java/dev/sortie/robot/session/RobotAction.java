package dev.sortie.robot.session;

import dev.sortie.executor.Timer;
import dev.sortie.robot.Report;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One action under one id, from the wish to start it until it is known to be over. */
public final class RobotAction {
    /** Whoever wants the action done. Called on the loop. */
    public interface Owner {
        /** Whether the start may leave now. After a no, call {@link ActionLedger#review} when that changes. */
        boolean mayStart();

        void accepted();

        void progressed(Report.ActionStatus status);

        /**
         * The action has ended. CANCELED may be followed by the true result, if the robot's denial of
         * the action overtook its report.
         */
        void ended(Report.ActionStatus status);

        /** The robot has not confirmed the cancel in time. */
        void cancelOverdue();
    }

    final String id;
    final String type;
    final Map<String, Object> inputs;
    final String missionId;

    @Nullable
    Owner owner;

    @Nullable
    String bootId;

    boolean sent;
    boolean accepted;
    boolean halted;
    boolean overdue;
    boolean over;
    boolean endReported;

    /** Starts that were sent and not answered, and the time until which one of them may still arrive. */
    int unanswered;

    long doubtUntil;
    long resultDueBy;
    int retries;
    String lastRefusal = "it did not answer";

    /** Why the action is being cancelled although its owner wants it. */
    @Nullable
    String failure;

    /** When to send the start, or the cancel, next. */
    long sendAt;

    /** When to give up on the start, or to call the cancel overdue. Moved on by the time that the link is down. */
    long giveUpAt = Timer.NEVER;

    public RobotAction(String id, String type, Map<String, Object> inputs, String missionId, @Nullable Owner owner) {
        this.id = id;
        this.type = type;
        this.inputs = inputs;
        this.missionId = missionId;
        this.owner = owner;
    }

    public String id() {
        return id;
    }

    public String type() {
        return type;
    }

    public boolean isSent() {
        return sent;
    }

    public boolean isAccepted() {
        return accepted;
    }

    public boolean isHalted() {
        return halted;
    }

    /** The robot's boot that the start was meant for, if it reports one. */
    public @Nullable String bootId() {
        return bootId;
    }

    /** Up to this time of the loop's a result may still be reported, although the robot has denied the action. */
    public long resultDueBy() {
        return endReported ? 0 : resultDueBy;
    }

    /** Whether a start could still reach the robot, so that its not knowing the action proves nothing. */
    boolean isInDoubt(long now) {
        return !accepted && unanswered > 0 && now < doubtUntil;
    }

    void tell(Consumer<Owner> news) {
        if (owner != null) {
            news.accept(owner);
        }
    }
}
