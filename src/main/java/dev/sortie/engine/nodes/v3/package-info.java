/** The node types of BehaviorTree.CPP 3 that no type of version 4 can stand in for. */
package dev.sortie.engine.nodes.v3;
