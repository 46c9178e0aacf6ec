/** Nav2's control nodes and decorators. What Nav2 takes from ROS, these take from telemetry and the blackboard. */
package dev.sortie.engine.nodes.nav2;
