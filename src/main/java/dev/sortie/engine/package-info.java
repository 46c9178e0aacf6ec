/**
 * Compiles a definition once, and ticks a mission's state with it. A tick is a pure step: nothing here reads a clock,
 * starts a thread or does I/O.
 */
package dev.sortie.engine;
