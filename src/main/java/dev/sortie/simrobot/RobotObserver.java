package dev.sortie.simrobot;

import dev.sortie.robot.Report;
import dev.sortie.robot.Start;

/** Hears what a simulated robot does, on the thread that runs it. */
public interface RobotObserver {
    RobotObserver NONE = new RobotObserver() {};

    /** The robot has begun an action. A repeated or refused start is not one. */
    default void started(Start start) {}

    /** The first cancel of a running action has arrived. */
    default void cancelArrived(Start start) {}

    default void ended(Start start, Report.ActionStatus status) {}
}
