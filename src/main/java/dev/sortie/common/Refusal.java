package dev.sortie.common;

import dev.sortie.memory.NoRoom;
import dev.sortie.script.Values;

/** A request that is not carried out, with the reason for whoever made it. */
public final class Refusal extends RuntimeException {
    public enum Kind {
        NOT_FOUND,
        /** The present state forbids it. */
        CONFLICT,
        INVALID,
        /** The store or the owner is away for now. */
        UNAVAILABLE,
        /** This process does not own the shard, or no longer does. The request can go to the one that does. */
        MOVING,
        OVERLOADED
    }

    private final Kind kind;

    public Refusal(Kind kind, String message) {
        super(message, null, false, false);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }

    /** Whether a future failed because its shard has another owner, or none yet. */
    public static boolean isMoving(Throwable failure) {
        return Futures.cause(failure) instanceof Refusal refusal && refusal.kind() == Kind.MOVING;
    }

    public static Refusal conflict(String message) {
        return new Refusal(Kind.CONFLICT, message);
    }

    public static Refusal invalid(String message) {
        return new Refusal(Kind.INVALID, message);
    }

    public static Refusal overloaded(String message) {
        return new Refusal(Kind.OVERLOADED, message);
    }

    public static Refusal of(NoRoom noRoom) {
        return new Refusal(noRoom.isTemporary() ? Kind.OVERLOADED : Kind.INVALID, String.valueOf(noRoom.getMessage()));
    }

    public static Refusal noMission(String id) {
        return new Refusal(Kind.NOT_FOUND, "There is no mission " + Values.describe(id) + ".");
    }

    public static Refusal storeDown() {
        return new Refusal(Kind.UNAVAILABLE, "The store is not available, so nothing was changed. Try again.");
    }

    public static Refusal notYetStored() {
        return new Refusal(
                Kind.UNAVAILABLE,
                "The store is not available. The request is being carried out but is not on disk, so a crash would"
                        + " undo it. Repeat it until it succeeds.");
    }

    /** A commit that failed may have reached the disk, and a crash can keep Sortie from taking it back. */
    public static Refusal maybeStored() {
        return new Refusal(
                Kind.UNAVAILABLE,
                "The store did not confirm the mission. It is being withdrawn, but may still run if the service"
                        + " crashes first. Repeat the request with the same Idempotency-Key, or look for it in GET /missions.");
    }

    public static Refusal notOwner() {
        return new Refusal(Kind.MOVING, "This robot or mission is being recovered or handed over. Try again.");
    }
}
