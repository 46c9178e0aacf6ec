package dev.sortie.engine;

/**
 * What a visit runs: a node, or the guards around one. Because both share one call site, the JIT compiler does not
 * inline the guards there, and a visit stays small enough to be inlined into every parent.
 */
abstract class Step {
    protected abstract int tick(TreeState state);
}
