/** The commands that the jar runs without starting the service. */
package dev.sortie.cli;
