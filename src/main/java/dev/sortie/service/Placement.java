package dev.sortie.service;

/** Decides which shards this process owns. */
public interface Placement {
    /** Called as soon as missions can run, while the API is still being set up. It does not wait for their recovery. */
    default void prepare() {}

    /** Called before the API listens. */
    void start();

    /** Undoes {@link #prepare} if the start has failed, and otherwise does nothing. */
    default void abandon() {}

    /** Lets go of all shards. Called once the API has stopped. */
    void stop();

    /** Whether requests can be served. */
    boolean isReady();
}
