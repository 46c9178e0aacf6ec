package dev.sortie.mission;

import dev.sortie.common.TransitionTable;

/**
 * Where a mission is in its life. A pause, a hold and a lost link are not stages: they stop the ticks in any of them.
 * Users see the coarser {@link MissionState}, which {@link MissionLifecycle} derives.
 */
public enum MissionStage {
    QUEUED,
    RUNNING,
    /** A more urgent mission wants its robot, and waits for an {@code Uninterruptible} or for clean-ups. */
    YIELDING,
    /** A more urgent mission has its robot. */
    PREEMPTED,
    /** Its outcome is decided and its tree is halted. Only the clean-ups are ticked. */
    CLEANING_UP,
    /** Its outcome is decided, and its clean-ups wait for the robot, which another mission has. */
    CLEANUP_QUEUED,
    /** It waits for its actions to stop. */
    ENDING,
    /** Nothing is left to wait for. The final state is made known as soon as it is on disk. */
    ENDED;

    public enum Event {
        /** Its turn on the robot has come. */
        START,
        /** A more urgent mission asks for the robot. */
        YIELD,
        HAND_OVER,
        /** That mission has ended, or no longer asks. */
        REGAIN_ROBOT,
        /** The tree returned, or a cancel, an error or a time limit came. */
        END,
        /** Its clean-ups have ended or were given up, or it has none. */
        CLEANUPS_OVER,
        /** Its last action is over, or the mission has given up waiting for the robot to say so. */
        ACTIONS_OVER
    }

    public static final TransitionTable<MissionStage, Event> TRANSITIONS = new TransitionTable<>(
                    MissionStage.class, Event.class)
            .add(QUEUED, Event.START, RUNNING)
            .add(QUEUED, Event.END, ENDING)
            .add(RUNNING, Event.YIELD, YIELDING)
            .add(RUNNING, Event.END, CLEANING_UP)
            .add(YIELDING, Event.HAND_OVER, PREEMPTED)
            .add(YIELDING, Event.REGAIN_ROBOT, RUNNING)
            .add(YIELDING, Event.END, CLEANING_UP)
            .add(PREEMPTED, Event.REGAIN_ROBOT, RUNNING)
            .add(PREEMPTED, Event.END, CLEANUP_QUEUED)
            .add(CLEANING_UP, Event.HAND_OVER, CLEANUP_QUEUED)
            .add(CLEANING_UP, Event.CLEANUPS_OVER, ENDING)
            .add(CLEANUP_QUEUED, Event.REGAIN_ROBOT, CLEANING_UP)
            .add(CLEANUP_QUEUED, Event.CLEANUPS_OVER, ENDING)
            .add(ENDING, Event.ACTIONS_OVER, ENDED);

    /** Whether its tree is ticked, unless it is paused or its robot is held or offline. */
    boolean ticks() {
        return this == RUNNING || this == YIELDING || this == CLEANING_UP;
    }

    public boolean isPreempted() {
        return this == PREEMPTED || this == CLEANUP_QUEUED;
    }

    /** Whether its tree will never be ticked again. */
    public boolean isClosing() {
        return this == ENDING || this == ENDED;
    }
}
