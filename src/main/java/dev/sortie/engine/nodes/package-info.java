/** The built-in node types, each with its rules at the top of its file. */
package dev.sortie.engine.nodes;
