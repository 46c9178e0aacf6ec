/** Reads and writes BehaviorTree.CPP's file format, as elements that are not yet checked against any node type. */
package dev.sortie.tree.xml;
