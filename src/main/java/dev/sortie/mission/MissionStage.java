package dev.sortie.mission;

import dev.sortie.common.TransitionTable;
import dev.sortie.model.MissionState;

/** Where a mission is in its life. Users see the coarser {@link MissionState}, which {@link MissionLifecycle} derives. */
public enum MissionStage {
    QUEUED,
    /** Its tree is ticked whenever its robot's link is up. */
    RUNNING,
    /** An operator paused it. */
    PAUSED,
    /** A more urgent mission has its robot. */
    PREEMPTED,
    /** Both of the above, so it needs the operator's resume and its robot back. */
    PAUSED_AND_PREEMPTED,
    /** Its outcome is decided and its tree is halted. It waits for its actions to stop. */
    ENDING,
    /** Nothing is left to wait for. The final state is made known as soon as it is on disk. */
    ENDED;

    public enum Event {
        /** Its turn on the robot has come. */
        START,
        PAUSE,
        RESUME,
        PREEMPT,
        /** The mission that preempted it has ended. */
        REGAIN_ROBOT,
        /** The tree returned, or a cancel, an error or a time limit came. */
        END,
        /** Its last action is over, or the mission has given up waiting for the robot to say so. */
        ACTIONS_OVER
    }

    public static final TransitionTable<MissionStage, Event> TRANSITIONS = new TransitionTable<>(
                    MissionStage.class, Event.class)
            .add(QUEUED, Event.START, RUNNING)
            .add(QUEUED, Event.END, ENDING)
            .add(RUNNING, Event.PAUSE, PAUSED)
            .add(RUNNING, Event.PREEMPT, PREEMPTED)
            .add(RUNNING, Event.END, ENDING)
            .add(PAUSED, Event.RESUME, RUNNING)
            .add(PAUSED, Event.PREEMPT, PAUSED_AND_PREEMPTED)
            .add(PAUSED, Event.END, ENDING)
            .add(PREEMPTED, Event.PAUSE, PAUSED_AND_PREEMPTED)
            .add(PREEMPTED, Event.REGAIN_ROBOT, RUNNING)
            .add(PREEMPTED, Event.END, ENDING)
            .add(PAUSED_AND_PREEMPTED, Event.RESUME, PREEMPTED)
            .add(PAUSED_AND_PREEMPTED, Event.REGAIN_ROBOT, PAUSED)
            .add(PAUSED_AND_PREEMPTED, Event.END, ENDING)
            .add(ENDING, Event.ACTIONS_OVER, ENDED);

    boolean isPaused() {
        return this == PAUSED || this == PAUSED_AND_PREEMPTED;
    }

    boolean isPreempted() {
        return this == PREEMPTED || this == PAUSED_AND_PREEMPTED;
    }
}
