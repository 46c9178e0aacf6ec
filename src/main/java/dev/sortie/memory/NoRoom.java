package dev.sortie.memory;

/** The memory budget has no room for something. The message is for whoever asked. */
public final class NoRoom extends RuntimeException {
    private final boolean temporary;

    private NoRoom(String message, boolean temporary) {
        super(message, null, false, false);
        this.temporary = temporary;
    }

    /** It may fit once others have finished. */
    public static NoRoom now(String cause) {
        return new NoRoom(cause + " Try again later.", true);
    }

    /** It would not fit an idle process. */
    public static NoRoom ever(long wanted, long limit) {
        return new NoRoom(
                "This takes at least " + (wanted >> 20) + " MiB of memory, and the service's heap leaves "
                        + (limit >> 20) + " MiB for it. Make it smaller, or give the service a larger heap.",
                false);
    }

    public boolean isTemporary() {
        return temporary;
    }
}
