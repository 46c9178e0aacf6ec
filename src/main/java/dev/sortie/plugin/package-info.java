/** Finds the node types and robot adapters that plug-ins add. */
package dev.sortie.plugin;
