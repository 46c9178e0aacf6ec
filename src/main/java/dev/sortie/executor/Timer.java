package dev.sortie.executor;

/** Something that a loop runs at a set time. It has at most one such time, and is used only on its loop. */
public abstract class Timer {
    public static final long NEVER = Long.MAX_VALUE;

    private static final long RETRY_MILLIS = 1000;

    protected final Loop loop;

    // Where the wheel keeps this timer.
    long due = NEVER;
    int handle;
    int slot = TimerWheel.NOWHERE;
    int position;

    protected Timer(Loop loop) {
        this.loop = loop;
    }

    public static Timer of(Loop loop, Runnable task) {
        return new Timer(loop) {
            @Override
            protected void fire() {
                task.run();
            }
        };
    }

    protected abstract void fire();

    /** {@link #fire} threw, probably before it could set the next time. Unless overridden, it is tried again soon. */
    protected void failed(Throwable cause) {
        fireBy(loop.now() + RETRY_MILLIS);
    }

    /** Sets the time, in the loop's milliseconds. {@link #NEVER} cancels the timer. */
    public final void fireAt(long time) {
        loop.wheel.schedule(this, time);
    }

    /** Sets the time, unless an earlier one is set. */
    public final void fireBy(long time) {
        if (!isSet() || time < due) {
            fireAt(time);
        }
    }

    /** Fires after the loop's current task, ahead of the timers that are merely due. */
    public final void fireNext() {
        loop.wheel.scheduleFirst(this, loop.now());
    }

    public final void cancel() {
        fireAt(NEVER);
    }

    public final boolean isSet() {
        return slot != TimerWheel.NOWHERE;
    }
}
