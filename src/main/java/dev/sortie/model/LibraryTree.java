package dev.sortie.model;

/** A version of a library tree. */
public record LibraryTree(String name, int version) {}
