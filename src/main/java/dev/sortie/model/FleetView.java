package dev.sortie.model;

import org.jspecify.annotations.Nullable;

/** What holds for all robots. {@code hold} is null unless the fleet is held. */
public record FleetView(@Nullable Hold hold) {}
