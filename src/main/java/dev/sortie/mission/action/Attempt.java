package dev.sortie.mission.action;

import dev.sortie.engine.ActionTarget;
import dev.sortie.engine.RemoteAction;
import dev.sortie.mission.checkpoint.Checkpoint;
import dev.sortie.model.MissionView;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at an action that the tree started. An action has one, and another each time that it is started again
 * after a pause. There is a subclass for each {@link ActionTarget}, which knows how to start and stop it there.
 */
public abstract class Attempt {
    /** What the mission wants of the attempt. */
    enum Intent {
        RUN,
        /** The mission is paused. The attempt is to stop, and the tree goes on waiting for the action. */
        SUSPEND,
        /** The tree no longer wants the action. */
        HALT
    }

    /**
     * @param run the number of the tree's start, among all of the mission's
     * @param number counts the attempts of that run from 1
     * @param startedAt the wall clock in milliseconds
     */
    record Spec(
            String id,
            String missionId,
            RemoteAction node,
            long run,
            int number,
            Map<String, Object> inputs,
            long startedAt) {}

    final Spec spec;
    Intent intent = Intent.RUN;

    /** The checkpoint that must be on disk before the start leaves. */
    long revision = Long.MAX_VALUE;

    /** Whether its node's time is up. A sleeping tree does not say so again to the next attempt. */
    boolean expired;

    Attempt(Spec spec) {
        this.spec = spec;
    }

    public final String id() {
        return spec.id();
    }

    public final RemoteAction node() {
        return spec.node();
    }

    public final long run() {
        return spec.run();
    }

    public final Map<String, Object> inputs() {
        return spec.inputs();
    }

    public final long startedAt() {
        return spec.startedAt();
    }

    abstract MissionView.Phase phase();

    /** Hands the attempt to its target. */
    abstract void begin();

    /** Takes up an attempt that an earlier process began. */
    abstract void restore(Checkpoint.OpenAction stored);

    /** Asks the target to stop. Returns true if it has, and otherwise {@link OpenActions#ended} follows. */
    abstract boolean cancel();

    abstract boolean stopsForPause();

    /** Whether its target cannot have heard of it. */
    boolean isUnsent() {
        return false;
    }

    /** Whether it ended with the process that began it, and must not simply be sent again. */
    boolean endedWithProcess() {
        return false;
    }

    /** Whether an earlier process may have cancelled it for a reason that was never stored. */
    boolean isInherited() {
        return false;
    }

    /** Whether it was recovered as running, and has not been sent a cancel since, as far as is known. */
    boolean lacksCancel() {
        return false;
    }

    /** Whether it has ended without its target saying how. */
    boolean isForgotten() {
        return false;
    }

    /** Whether the next attempt counts as started when this one was, and so keeps its place in a queue. */
    boolean keepsAge() {
        return false;
    }

    /** Why it waits, if an operator has to do something about that. */
    @Nullable
    String obstacle() {
        return null;
    }

    /** Its node's time is up. {@link OpenActions#ended} follows. */
    void expire() {
        expired = true;
    }

    /** The mission no longer waits for it to stop. */
    void abandon() {}

    /**
     * Something has happened that its start may have waited for. It must not give the mission a result within this
     * call.
     */
    void review() {}

    /** The mission leaves this process, and takes its last checkpoint next. */
    void leave() {}

    /** It has stopped without a result. */
    void stopped() {}

    /** Once it is suspended, the loop's time from which the next attempt may begin. */
    long restartAt() {
        return 0;
    }

    Checkpoint.OpenAction toCheckpoint() {
        return toCheckpoint(false, null, null, "", null, null, false);
    }

    final Checkpoint.OpenAction toCheckpoint(
            boolean accepted,
            @Nullable String bootId,
            @Nullable Double progress,
            String message,
            @Nullable Long unseenSince,
            @Nullable String failure,
            boolean unsent) {
        return new Checkpoint.OpenAction(
                id(),
                node().id(),
                run(),
                spec.number(),
                inputs(),
                phase(),
                accepted,
                intent == Intent.HALT,
                startedAt(),
                bootId,
                progress,
                message,
                unseenSince,
                failure,
                unsent ? true : null,
                (phase() == MissionView.Phase.CANCELING && lacksCancel()) ? true : null);
    }
}
