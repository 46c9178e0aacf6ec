package dev.sortie.store;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tree library. Every method blocks, and throws a runtime exception if the store fails. */
public interface LibraryStore {
    /** The author of the versions that come from a folder. */
    String FOLDER = "configuration";

    /** {@code version} counts from 1, and a name never has the same number twice. */
    record Version(String name, int version, String sources, long createdAt, String createdBy) {}

    /** A version without its sources. */
    record Stamp(int version, long createdAt, String createdBy) {}

    /** Adds a version, unless the latest has the same sources. Returns the latest. */
    Version put(String name, String sources, long wallMillis, String by);

    /** Puts a folder's file, unless it is as it was when last put. So it undoes no later put or delete. */
    void putFile(String name, String sources, long wallMillis);

    /** Removes a version, or without one all. Returns false if there was none. */
    boolean delete(String name, @Nullable Integer version);

    /** The latest version of every entry, by name, as of one moment. */
    Map<String, Stamp> latest();

    @Nullable
    Version find(String name, int version);

    /** An entry's newest versions, from the latest down. */
    List<Stamp> versions(String name, int limit);

    /** The bytes of a version's sources, or 0. */
    long length(String name, int version);

    /** Changes with every put that adds a version and every delete, by any process. */
    long revision();

    /** Whether other processes may change the library too. */
    boolean isShared();
}
