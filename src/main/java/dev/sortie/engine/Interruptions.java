package dev.sortie.engine;

import static dev.sortie.engine.Status.RUNNING;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Ticks a tree that has a {@link Finally}, {@link Uninterruptible}, {@link Restartable} or {@link WithResource}, and
 * carries out what is asked of it from outside. Other trees have no such object, and pay nothing for it.
 */
public final class Interruptions {
    /** The names are stored. */
    public enum Mode {
        ACTIVE,
        /** Preempted outside a {@code Restartable}. Only clean-ups are ticked. */
        SUSPENDED,
        /** Preempted, and all that ran will start over. Only clean-ups are ticked. */
        RESTARTING,
        /** The root has ended or was halted. Only clean-ups are ticked. */
        ENDED
    }

    /** What a checkpoint holds of this. {@code rootResult} is the name of a status. */
    public record Stored(
            Mode mode,
            @Nullable Interruption wanted,
            String rootResult,
            int failures,
            int lastFailed,
            boolean tidy,
            boolean awaitsStops) {
        Stored failedAt(int node) {
            return new Stored(mode, wanted, rootResult, failures, node, tidy, awaitsStops);
        }
    }

    /** The nodes of a program that take part in interruptions. {@code finallyNodes} are in post-order. */
    record Nodes(List<Finally> finallyNodes, List<Uninterruptible> uninterruptibles, Grants grants) {
        /** Null if the program has none. */
        static @Nullable Nodes of(Program program) {
            if (Stream.of(Finally.class, Uninterruptible.class, Restartable.class, WithResource.class)
                    .allMatch(type -> program.nodes(type).findAny().isEmpty())) {
                return null;
            }
            return new Nodes(
                    program.nodes(Finally.class)
                            .sorted(Comparator.<Finally>comparingInt(node -> node.end)
                                    .thenComparingInt(node -> -node.id))
                            .toList(),
                    program.nodes(Uninterruptible.class).toList(),
                    new Grants(program.nodes(WithResource.class).toList()));
        }
    }

    private static final List<Mode> MODES = List.of(Mode.values());
    private static final List<Interruption> KINDS = List.of(Interruption.values());

    final Cleanups cleanups;
    final Grants grants;

    private final List<Uninterruptible> uninterruptibles;

    /** The starts that wait for the end of this tick, with their inputs. */
    private final Map<RemoteAction, @Nullable Object[]> deferred = new LinkedHashMap<>(0);

    private Mode mode = Mode.ACTIVE;
    private @Nullable Interruption wanted;
    private int rootResult = RUNNING;

    Interruptions(Nodes nodes) {
        cleanups = new Cleanups(nodes.finallyNodes());
        uninterruptibles = nodes.uninterruptibles();
        grants = nodes.grants();
    }

    Interruptions(Interruptions original) {
        cleanups = new Cleanups(original.cleanups);
        uninterruptibles = original.uninterruptibles;
        grants = original.grants;
        mode = original.mode;
        wanted = original.wanted;
        rootResult = original.rootResult;
    }

    public Mode mode() {
        return mode;
    }

    /** A cancel or a preemption that waits, or null. */
    public @Nullable Interruption wanted() {
        return wanted;
    }

    /** How many clean-ups have failed or were given up. */
    public int failedCleanups() {
        return cleanups.failures;
    }

    /** Why the last of those failed. There must be one. */
    public Failure lastFailedCleanup(TreeState state) {
        String reason = state.message(cleanups.lastFailed);
        return Failure.at(
                Failure.Kind.FAILURE,
                state.program(),
                cleanups.lastFailed,
                "A clean-up failed at ",
                (reason.isEmpty() ? "" : ": " + reason) + ".");
    }

    /** Whether a clean-up has succeeded after its work did not, and no other action has started since. */
    public boolean isTidy() {
        return cleanups.tidy;
    }

    /** Whether clean-ups wait for {@link Interruption#STOPS_CONFIRMED}. */
    public boolean awaitsStops() {
        return cleanups.awaitsStops;
    }

    /** Whether the end of a grant waits for {@link Interruption#STOPS_CONFIRMED} or for a clean-up. */
    public boolean hasEndingGrants(TreeState state) {
        return grants.anyEnding(state);
    }

    boolean isTicked(TreeState state, int node) {
        return mode == Mode.ACTIVE || cleanups.isInDetachedCleanup(state, node);
    }

    Stored toStore() {
        return new Stored(
                mode,
                wanted,
                Status.name(rootResult),
                cleanups.failures,
                cleanups.lastFailed,
                cleanups.tidy,
                cleanups.awaitsStops);
    }

    void restore(TreeState state, @Nullable Stored stored) {
        cleanups.recount(state);
        if (stored != null) {
            mode = stored.mode();
            wanted = stored.wanted();
            rootResult = Status.named(stored.rootResult());
            cleanups.failures = stored.failures();
            cleanups.lastFailed = stored.lastFailed();
            cleanups.tidy = stored.tidy();
            cleanups.awaitsStops = stored.awaitsStops();
            state.halted = mode == Mode.ENDED && rootResult == RUNNING;
        }
    }

    /** All that decides how the run goes on, as one number. */
    @SuppressWarnings("EnumOrdinal") // Never stored.
    long pack() {
        long flags = mode.ordinal() | (wanted == null ? 0 : wanted.ordinal() + 1) << 4 | rootResult << 8;
        return flags
                | (cleanups.awaitsStops ? 1 << 11 : 0)
                | (long) cleanups.attached << 12
                | (long) cleanups.pending << 36;
    }

    void unpack(long packed) {
        mode = MODES.get((int) packed & 0xF);
        int kind = (int) packed >> 4 & 0xF;
        wanted = kind == 0 ? null : KINDS.get(kind - 1);
        rootResult = (int) packed >> 8 & Status.MASK;
        cleanups.awaitsStops = (packed & 1 << 11) != 0;
        cleanups.attached = (int) (packed >> 12) & 0xFF_FFFF;
        cleanups.pending = (int) (packed >> 36);
    }

    /** The root's result is held back until its clean-ups are over. */
    int tick(TreeState state) {
        deferred.clear();
        cleanups.tickRunning(state);
        cleanups.beginQueued(state);
        if (mode == Mode.ACTIVE) {
            tickRoot(state);
            cleanups.beginQueued(state);
        }
        deferred.forEach((action, inputs) -> {
            if (action.isWaitingToStart(state) && mayBegin(state, action.id)) {
                action.send(state, inputs);
                state.requestTick();
            }
        });
        settle(state);
        return mode == Mode.ENDED && !cleanups.anyPending() ? rootResult : RUNNING;
    }

    void interrupt(TreeState state, Interruption kind) {
        if (kind == Interruption.STOPS_CONFIRMED) {
            cleanups.awaitsStops = false;
        } else if (kind == Interruption.FORCE) {
            cleanups.giveUpAll(state);
            state.haltAll();
        } else if (kind == Interruption.CANCEL && mode != Mode.ACTIVE) {
            state.haltAll();
        } else if (kind == Interruption.PROCEED) {
            wanted = wanted == Interruption.CANCEL ? wanted : null;
            mode = mode == Mode.ENDED ? mode : Mode.ACTIVE;
        } else if (mode == Mode.ACTIVE) {
            // A cancel that waits makes a preemption needless, or is carried out in its place.
            wanted = wanted == Interruption.CANCEL ? wanted : kind == Interruption.CANCEL ? kind : Interruption.PREEMPT;
            if (kind == Interruption.PREEMPT_AT_ONCE || !isProtected(state)) {
                carryOut(state);
            }
        }
        settle(state);
    }

    void settle(TreeState state) {
        grants.settle(state, cleanups);
    }

    void halted() {
        mode = Mode.ENDED;
        wanted = null;
        rootResult = RUNNING;
    }

    /** Whether an action may start, or a {@code Finally} begin its work. */
    boolean mayBegin(TreeState state, int node) {
        return cleanups.permits(state, node) && (wanted == null || cleanups.anyPending() || isProtected(state));
    }

    /**
     * While an interruption waits, no further {@code Uninterruptible} may make it wait longer. One may begin inside what the
     * interruption waits for, which could otherwise never end.
     */
    boolean mayProtect(TreeState state, int node) {
        return cleanups.permits(state, node)
                && (wanted == null
                        || cleanups.isInCleanup(state, node)
                        || (wanted == Interruption.PREEMPT && grants.anyHeldAround(state, node))
                        || uninterruptibles.stream()
                                .anyMatch(outer -> outer.hasBegun(state)
                                        && outer.id != node
                                        && state.program().contains(outer.id, node)));
    }

    /**
     * Whether an action may be sent now. A reactive control ticks its new branch before it halts the old one, whose
     * clean-up must go first. So a start outside a {@code Finally} that has begun waits for the end of the tick.
     */
    boolean admits(TreeState state, RemoteAction action, @Nullable Object[] inputs) {
        if (!mayBegin(state, action.id)) {
            // A start of this tick that was halted since must not lend this one its inputs.
            deferred.remove(action);
            return false;
        }
        if (cleanups.couldPrecede(state, action.id)) {
            deferred.put(action, inputs);
            return false;
        }
        return true;
    }

    void sent(TreeState state, RemoteAction action) {
        if (action.target() == ActionTarget.ROBOT) {
            cleanups.tidy &= cleanups.isInCleanup(state, action.id);
            grants.around(state, action.id, WithResource::moved);
        }
    }

    void halting(TreeState state, RemoteAction action) {
        boolean takesTimeToStop = action.target() == ActionTarget.ROBOT || action.target() == ActionTarget.SERVICE;
        boolean awaited = cleanups.anyBegun() || grants.anyHeld(state) || grants.anyEnding(state);
        cleanups.awaitsStops |= awaited && takesTimeToStop && state.commands.confirmsStop(action);
    }

    private void tickRoot(TreeState state) {
        int result = state.program().root.execute(state);
        if (result != RUNNING) {
            boolean canceled = wanted == Interruption.CANCEL;
            if (cleanups.anyBegun() || grants.anyHeld(state)) {
                // Some decorators answer without ticking their child, so the root can have ended above a running node.
                Halting.haltBelowRoot(state);
            }
            halted();
            rootResult = result;
            state.halted = canceled;
        } else if (wanted != null && !isProtected(state)) {
            carryOut(state);
        }
    }

    /** Whether the cancel or preemption that is wanted has to wait. */
    private boolean isProtected(TreeState state) {
        return uninterruptibles.stream()
                        .anyMatch(node -> node.hasBegun(state)
                                && !cleanups.isInDetachedCleanup(state, node.id)
                                && !grants.anyMissingAround(state, node.id))
                || (wanted == Interruption.PREEMPT
                        && (cleanups.anyPending() || cleanups.anyCleaningInPlace(state) || grants.anyHeld(state)));
    }

    private void carryOut(TreeState state) {
        if (wanted == Interruption.CANCEL) {
            state.haltAll();
        } else {
            wanted = null;
            mode = Restartable.restartInnermost(state, id -> false) ? Mode.RESTARTING : Mode.SUSPENDED;
        }
    }
}
