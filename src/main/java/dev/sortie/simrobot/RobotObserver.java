package dev.sortie.simrobot;

import dev.sortie.robot.Report;
import dev.sortie.robot.Start;

/** Is told what a simulated robot does, on the thread that runs it. */
public interface RobotObserver {
    RobotObserver NONE = new RobotObserver() {};

    /** The robot has begun an action. Not called for a repeated or refused start. */
    default void started(Start start) {}

    /** The first cancel of a running action has arrived. */
    default void cancelArrived(Start start) {}

    default void ended(Start start, Report.ActionStatus status) {}
}
