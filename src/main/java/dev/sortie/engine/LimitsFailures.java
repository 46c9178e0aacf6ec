package dev.sortie.engine;

/** A control that ends at the moment when its count of failures equals a limit, and so never if it is already past it. */
public interface LimitsFailures {
    /** Throws ScriptException if the limit cannot be read. */
    boolean hasReachedLimit(TreeState state);
}
