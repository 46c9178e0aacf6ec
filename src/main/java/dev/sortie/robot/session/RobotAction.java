package dev.sortie.robot.session;

import dev.sortie.robot.Report;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One action under one id, from the tree's start until it is known to be over. {@link ActionLedger} moves it on.
 */
public final class RobotAction {
    /** Whoever wants the action done. Called on the loop. */
    public interface Owner {
        /** Whether the start may leave now. After a no, call {@link ActionLedger#review} when that changes. */
        boolean mayStart();

        /** The start is being sent for the first time. */
        void startSent();

        void accepted();

        void progressed(Report.ActionStatus status);

        /**
         * The action has ended. If the end is only {@linkplain ActionStage#PRESUMED_ENDED presumed}, this may be called
         * once more with the result that the robot reports.
         */
        void ended(Report.ActionStatus status);

        /** The robot has not confirmed the cancel in time. */
        void cancelOverdue();
    }

    final String id;
    final String type;
    final Map<String, Object> inputs;
    final String missionId;
    final StartDelivery delivery = new StartDelivery();

    /** For the robot to accept the start or, once the action is being cancelled, to confirm that. */
    final LinkDeadline deadline = new LinkDeadline();

    @Nullable
    Owner owner;

    @Nullable
    String bootId;

    /** Why the ledger cancels the action although its owner wants it. The owner is told this as a failure. */
    @Nullable
    String failure;

    /** When the start, or the cancel, is to be sent next. */
    long sendAt;

    /** For a presumed end, the loop's time up to which the robot's report of the result may still be on its way. */
    long resultDueBy;

    /**
     * While it is unanswered, the loop's time from which it may have run and ended without this process hearing of it.
     */
    long unseenSince;

    /** No mission waits for its stop any more. */
    boolean abandoned;

    boolean cancelSent;

    private ActionStage stage = ActionStage.UNSENT;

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

    public ActionStage stage() {
        return stage;
    }

    /** The robot's boot that the start was meant for, if it reports one. */
    public @Nullable String bootId() {
        return bootId;
    }

    public @Nullable String failure() {
        return failure;
    }

    /** For how long the robot may have had the start without this process learning what became of it. */
    public long unseenMillis(long now) {
        return isUnanswered() ? now - unseenSince : 0;
    }

    /** Up to this time of the loop's a result may still be reported, although the action is taken to be over. */
    public long resultDueBy() {
        return stage == ActionStage.PRESUMED_ENDED ? resultDueBy : 0;
    }

    /** For an action that this process did not begin, and so meets halfway through its life. */
    void enterAt(ActionStage found) {
        stage = found;
    }

    boolean allows(ActionStage.Event event) {
        return ActionStage.TRANSITIONS.allows(stage, event);
    }

    void apply(ActionStage.Event event) {
        stage = ActionStage.TRANSITIONS.next(stage, event);
    }

    /** Whether its start has left, and the robot has not said that it has it. */
    boolean isUnanswered() {
        return stage == ActionStage.STARTING || stage == ActionStage.WITHDRAWING;
    }

    /** Whether a start could still reach the robot, so that its not knowing the action proves nothing. */
    boolean isInDoubt(long now) {
        return !stage.isAccepted() && delivery.mayStillArrive(now);
    }

    void tell(Consumer<Owner> news) {
        if (owner != null) {
            news.accept(owner);
        }
    }

    /** Whether this process has sent a cancel for it. */
    public boolean wasCancelSent() {
        return cancelSent;
    }
}
