package dev.sortie.engine;

/** What can be asked of a running tree from outside. The names are stored. */
public enum Interruption {
    /** Halts the tree once no {@code Uninterruptible} runs. Its clean-ups follow. */
    CANCEL,
    /** Halts the tree and its clean-ups at once. */
    FORCE,
    /**
     * Once no {@code Uninterruptible} or clean-up runs, halts the children of the innermost {@code Restartable}s. From
     * then on only clean-ups are ticked, until {@link #PROCEED}.
     */
    PREEMPT,
    /** The same without waiting, for a tree whose actions have been stopped already. */
    PREEMPT_AT_ONCE,
    /** Takes a preemption back, or ends it. */
    PROCEED,
    /** The robot has stopped every action that was halted, so clean-ups can trust its telemetry, and may begin. */
    STOPS_CONFIRMED
}
