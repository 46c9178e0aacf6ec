/** Lossless compression of the times and the telemetry that make up most of a record. */
package dev.sortie.mission.packing;
