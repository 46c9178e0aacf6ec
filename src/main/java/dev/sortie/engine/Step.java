package dev.sortie.engine;

/**
 * What a visit runs: a node, or the guards around one. Calling both from one place keeps the JIT compiler from inlining
 * the guards there, so that a visit stays small enough to be inlined into every parent.
 */
abstract class Step {
    protected abstract int tick(TreeState state);
}
