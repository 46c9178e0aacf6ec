package dev.sortie.model;

/** The version of a library tree that a mission began with. */
public record LibraryTree(String name, int version) {}
