/** Serves one mission of a running service to Groot2's monitor, over BehaviorTree.CPP's ZeroMQ protocol. */
package dev.sortie.monitor;
