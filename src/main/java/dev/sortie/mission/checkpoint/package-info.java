/** What is stored of a mission, its checkpoints and its record, and when that is written. */
package dev.sortie.mission.checkpoint;
