/** Missions' life cycle, robots' queues, events, and what is stored of them. */
package dev.sortie.mission;
