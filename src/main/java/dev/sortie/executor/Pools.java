package dev.sortie.executor;

import java.util.concurrent.Executor;

/**
 * The threads for work that must stay off the loops.
 *
 * @param compiler for loading trees
 * @param renderer for turning what a loop hands out into views and JSON
 * @param reader for calls that wait for the store
 */
public record Pools(Executor compiler, Executor renderer, Executor reader) {}
