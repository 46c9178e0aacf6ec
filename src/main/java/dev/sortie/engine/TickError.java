package dev.sortie.engine;

import dev.sortie.script.ScriptException;

/** An error in a tick, with the node that it arose in. It ends the run. */
public final class TickError extends RuntimeException {
    private final int node;

    private TickError(int node, String message, Throwable cause) {
        super(message, cause, false, false);
        this.node = node;
    }

    static TickError at(int node, Throwable cause) {
        if (cause instanceof TickError deeper) {
            return deeper;
        }
        if (cause instanceof VirtualMachineError fatal && !(cause instanceof StackOverflowError)) {
            throw fatal;
        }
        return new TickError(
                node, cause instanceof ScriptException ? "" + cause.getMessage() : cause.toString(), cause);
    }

    public int node() {
        return node;
    }
}
