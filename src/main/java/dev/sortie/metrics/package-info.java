/** What Prometheus is told. No label grows with the number of missions or robots. */
package dev.sortie.metrics;
