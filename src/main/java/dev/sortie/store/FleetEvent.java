package dev.sortie.store;

import org.jspecify.annotations.Nullable;

/** A stored {@link Change.Announce}. Ids start at 1. */
public record FleetEvent(long id, String type, @Nullable String robot, String data) {}
