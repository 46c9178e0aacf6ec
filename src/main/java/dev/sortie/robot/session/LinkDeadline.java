package dev.sortie.robot.session;

import dev.sortie.executor.Timer;

/** A deadline for a robot's answer. Time during which the link is down does not count against the robot. */
final class LinkDeadline {
    private enum State {
        UNSET,
        PENDING,
        MISSED
    }

    private State state = State.UNSET;
    private long time;

    void set(long at) {
        state = State.PENDING;
        time = at;
    }

    void clear() {
        state = State.UNSET;
    }

    /** Moves a pending deadline on by the length of an outage. */
    void postpone(long millis) {
        if (state == State.PENDING) {
            time += millis;
        }
    }

    /** Returns true once: the first time that it is asked at or after the deadline. */
    boolean expire(long now) {
        boolean due = state == State.PENDING && now >= time;
        if (due) {
            state = State.MISSED;
        }
        return due;
    }

    void miss() {
        state = State.MISSED;
    }

    boolean isMissed() {
        return state == State.MISSED;
    }

    /** When to ask {@link #expire} next. */
    long dueAt() {
        return state == State.PENDING ? time : Timer.NEVER;
    }
}
