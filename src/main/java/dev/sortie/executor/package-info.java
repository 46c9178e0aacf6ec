/** Tick loops, timers and wake-ups. Nothing here blocks, and nothing knows what it ticks. */
package dev.sortie.executor;
