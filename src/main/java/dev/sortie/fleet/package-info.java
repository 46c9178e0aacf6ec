/** Everything that an interface can ask of missions and robots, as calls that can travel between replicas. */
package dev.sortie.fleet;
