/** Reads BehaviorTree.CPP files into an immutable definition, and says what is wrong with them. */
package dev.sortie.tree;
