/** Runs a mission's record again: to write its log, or to compare it with an edited tree. */
package dev.sortie.history;
