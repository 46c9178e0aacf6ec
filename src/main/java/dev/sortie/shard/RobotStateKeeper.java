package dev.sortie.shard;

import dev.sortie.common.Json;
import dev.sortie.common.Refusal;
import dev.sortie.model.Hold;
import dev.sortie.robot.session.ActionLedger;
import dev.sortie.robot.session.RobotAction;
import dev.sortie.robot.session.UnconfirmedStop;
import dev.sortie.store.Change;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Keeps a robot's {@link RobotState} up to date and in the store. Belongs to the shard's loop. */
final class RobotStateKeeper {

    private final String id;
    private final ActionLedger ledger;
    private final ShardWriter writer;

    /** Also read on the journal's thread, so that a write that was held up stores nothing stale. */
    private volatile RobotState state = RobotState.NONE;

    RobotStateKeeper(String id, ActionLedger ledger, ShardWriter writer) {
        this.id = id;
        this.ledger = ledger;
        this.writer = writer;
    }

    /** Call it after the robot's missions are recovered. For an action that both name, their checkpoints count. */
    void restore(RobotState stored) {
        state = stored;
        state.stops().forEach(ledger::adopt);
    }

    /** The write is submitted at once, so that it is on disk no later than the end of a mission that gave up. */
    void updateStops() {
        List<UnconfirmedStop> stops = ledger.stopsToStore();
        set(new RobotState(
                stops,
                state.hadStop() || (stops.isEmpty() && !state.stops().isEmpty()),
                state.holds(),
                state.idleDone()));
    }

    /**
     * Takes an operator's word that actions have stopped. Only a robot's first such stop may go unnamed, so that a
     * repeated or stale request cannot vouch for one that the operator has not seen.
     */
    CompletableFuture<@Nullable Void> release(@Nullable List<String> named) {
        List<String> unconfirmed =
                ledger.unconfirmedCancels().stream().map(RobotAction::id).toList();
        if (!unconfirmed.isEmpty()) {
            if (named == null ? state.hadStop() : Collections.disjoint(named, unconfirmed)) {
                throw Refusal.conflict("The stop that is unconfirmed now is that of " + String.join(", ", unconfirmed)
                        + ". Make sure that the robot stands still, and name it in 'actions'.");
            }
            writer.requireHealthy();
            set(new RobotState(state.stops(), true, state.holds(), state.idleDone()));
            ledger.release(named == null ? unconfirmed : named);
        }
        return writer.whenStored();
    }

    List<Hold> holds() {
        return state.holds();
    }

    /** Takes the place of a hold of the same kind. */
    void replaceHold(Hold hold) {
        set(state.with(hold));
    }

    void addHold(Hold hold) {
        set(new RobotState(state.stops(), state.hadStop(), hold.addedTo(holds()), state.idleDone()));
    }

    void liftHolds(Predicate<Hold> which) {
        set(new RobotState(
                state.stops(),
                state.hadStop(),
                holds().stream().filter(which.negate()).toList(),
                state.idleDone()));
    }

    boolean isIdleDone() {
        return state.idleDone();
    }

    void setIdleDone(boolean done) {
        set(new RobotState(state.stops(), state.hadStop(), state.holds(), done));
    }

    private void set(RobotState changed) {
        if (!changed.equals(state)) {
            state = changed;
            store();
        }
    }

    void store() {
        writer.commitLatest(() -> List.of(new Change.PutRobotState(id, Json.write(state))));
    }
}
