/** Missions that wait for each other. */
package dev.sortie.rendezvous;
