/** Submits missions at set times. Each schedule belongs to the shard of its name. */
package dev.sortie.schedule;
