/** The model of a tree: node types, ports, the immutable definition that loading gives, and its diagnostics. */
package dev.sortie.tree;
