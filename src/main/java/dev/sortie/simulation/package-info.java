/** Drives the engine on a virtual clock. */
package dev.sortie.simulation;
