package dev.sortie.cluster;

import java.util.Collection;
import java.util.Set;

/** What one member knows of the others, and can ask of them. No method blocks. Addresses are {@code ip:port}. */
interface MemberNetwork {
    /** Runs {@code whenAnswered}, on any thread, if a message gets to that replica and back. */
    void ping(String address, Runnable whenAnswered);

    /** {@code contacts} do not include this replica. */
    void join(Collection<String> contacts);

    void joinSelf();

    /** Whether a cluster has accepted its join. It is {@link #isUp} once all members know. */
    boolean hasJoined();

    boolean isUp();

    boolean isDowned();

    /** The ids of the members, with this one's. */
    Set<String> members();

    /** The members that do not answer this one. What others say of them does not count. */
    Set<String> unreachable();

    /** Has the cluster go on without these members, and place their shards anew. */
    void down(Set<String> ids);
}
