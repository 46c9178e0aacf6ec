package dev.sortie.service;

/** Decides which shards this process owns. */
public interface Placement {
    /** Called before the API listens. */
    void start();

    /** Lets go of all shards. Called once the API has stopped. */
    void stop();

    /** Whether requests can be served. */
    boolean isReady();
}
