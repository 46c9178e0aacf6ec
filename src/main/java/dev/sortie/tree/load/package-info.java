/** Turns a project's files into a checked definition: picks the main tree, resolves its nodes and binds their ports. */
package dev.sortie.tree.load;
