package dev.sortie.store;

/** Keeps a second process from starting on a store. It spares operators a takeover; safety rests on the leases. */
interface StoreLock extends AutoCloseable {
    boolean held();

    @Override
    void close();
}
