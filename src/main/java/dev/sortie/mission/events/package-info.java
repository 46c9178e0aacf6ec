/** The event stream of one mission. */
package dev.sortie.mission.events;
