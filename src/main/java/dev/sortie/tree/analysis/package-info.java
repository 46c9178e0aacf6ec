/** Finds what a valid tree wastes or risks, and measures it. */
package dev.sortie.tree.analysis;
