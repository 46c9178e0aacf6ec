package dev.sortie.resource;

import java.util.List;

/** What is measured of the resources. The totals are those since this process became their owner. */
public record ResourceCounts(List<Resources.State> resources, long grants, long waitedMillis, long deadlocks) {}
