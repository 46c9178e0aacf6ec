package dev.sortie.tree.analysis;

/**
 * The size of a tree with its subtrees expanded.
 *
 * @param depth the number of levels
 * @param maxVisitsPerTick a bound on the node visits of one tick
 */
public record TreeShape(int depth, int nodes, long maxVisitsPerTick) {}
