package dev.sortie.metrics;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Bounds the values of a label that users choose. The first ones keep their names, and the rest share one. */
final class LabelValues {
    static final int MAX = 200;

    private final Set<String> named = ConcurrentHashMap.newKeySet();
    private final String others;

    LabelValues(String others) {
        this.others = others;
    }

    String of(String name) {
        return named.contains(name) || admit(name) ? name : others;
    }

    private synchronized boolean admit(String name) {
        if (named.size() < MAX) {
            named.add(name);
        }
        return named.contains(name);
    }
}
