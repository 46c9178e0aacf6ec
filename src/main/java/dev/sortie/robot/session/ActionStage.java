package dev.sortie.robot.session;

import dev.sortie.common.TransitionTable;

/** How far an action has got on a robot, as far as this process knows. */
public enum ActionStage {
    /** The start has not left. It waits for its checkpoint, the link, and the confirmation of earlier cancels. */
    UNSENT,
    /** The start has left, and is repeated until the robot answers. The robot may or may not be moving. */
    STARTING,
    RUNNING,
    /** It is being cancelled, and the robot never accepted it. A copy of the start may still be on its way. */
    WITHDRAWING,
    /** It is being cancelled, and the robot had accepted it. */
    CANCELING,
    /** The robot reports it, and no mission here wants it. It may belong to a process that has taken the robot over. */
    STRAY,
    /** It was cancelled before its start left, so the robot never heard of it. */
    DROPPED,
    /** The robot refused it or does not know it. A late start, or a report of its true result, may still follow. */
    PRESUMED_ENDED,
    /** The robot reported its end. */
    ENDED,
    /**
     * An operator vouched that the robot stands still. It is cancelled again if a later connection shows it running.
     */
    RELEASED;

    public enum Event {
        SEND,
        /** The robot accepts the start, or reports the action as running. */
        ACCEPT,
        CANCEL,
        /** A commit has shown that this process still owns the robot. */
        CONFIRM_OWNER,
        /**
         * The robot refuses the start, omits the action from a complete report, or has never accepted it and answers
         * its cancel with "unknown".
         */
        DENY,
        REPORT_END,
        RELEASE
    }

    public static final TransitionTable<ActionStage, Event> TRANSITIONS = new TransitionTable<>(
                    ActionStage.class, Event.class)
            .add(UNSENT, Event.SEND, STARTING)
            .add(UNSENT, Event.ACCEPT, RUNNING)
            .add(UNSENT, Event.CANCEL, DROPPED)
            .add(UNSENT, Event.REPORT_END, ENDED)
            .add(STARTING, Event.SEND, STARTING)
            .add(STARTING, Event.ACCEPT, RUNNING)
            .add(STARTING, Event.CANCEL, WITHDRAWING)
            .add(STARTING, Event.DENY, PRESUMED_ENDED)
            .add(STARTING, Event.REPORT_END, ENDED)
            .add(RUNNING, Event.CANCEL, CANCELING)
            .add(RUNNING, Event.DENY, PRESUMED_ENDED)
            .add(RUNNING, Event.REPORT_END, ENDED)
            .add(WITHDRAWING, Event.ACCEPT, CANCELING)
            .add(WITHDRAWING, Event.DENY, PRESUMED_ENDED)
            .add(WITHDRAWING, Event.REPORT_END, ENDED)
            .add(WITHDRAWING, Event.RELEASE, PRESUMED_ENDED)
            .add(CANCELING, Event.DENY, PRESUMED_ENDED)
            .add(CANCELING, Event.REPORT_END, ENDED)
            .add(CANCELING, Event.RELEASE, RELEASED)
            .add(STRAY, Event.CONFIRM_OWNER, CANCELING)
            .add(STRAY, Event.DENY, PRESUMED_ENDED)
            .add(STRAY, Event.REPORT_END, ENDED)
            .add(STRAY, Event.RELEASE, RELEASED)
            .add(PRESUMED_ENDED, Event.REPORT_END, ENDED)
            .add(RELEASED, Event.REPORT_END, ENDED);

    /** Whether the robot is known to have taken the action on, and is not known to have ended it. */
    public boolean isAccepted() {
        return this == RUNNING || this == CANCELING || this == STRAY;
    }

    /** Whether it has to be stopped before anything else may start on the robot. */
    public boolean isStopping() {
        return this == WITHDRAWING || this == CANCELING || this == STRAY;
    }

    public boolean isOver() {
        return this == DROPPED || this == PRESUMED_ENDED || this == ENDED || this == RELEASED;
    }
}
