package dev.sortie.store;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Robots, missions and their history. Every method blocks, and throws a runtime exception if the store fails. */
public interface MissionStore {
    /** Robots and missions are owned, fenced and recovered in this many parts. Stored data depends on it. */
    int SHARDS = 64;

    /** Changes that stand or fall together. With none, it only checks the lease and notes that its holder is alive. */
    record Group(Lease lease, List<Change> changes) {}

    enum Outcome {
        COMMITTED,
        /** The shard has been acquired again. */
        FENCED,
        /** Another mission holds the idempotency key. */
        KEY_TAKEN
    }

    /** The store works, and will never take this commit, because of something that one of its groups holds. */
    final class Rejected extends RuntimeException {
        public Rejected(Throwable cause) {
            super(cause);
        }
    }

    /** Takes a shard over. Once this returns, no earlier lease can commit. */
    Lease acquire(int shard, long wallMillis);

    /** Applies the groups in order, in one durable transaction, and gives each one's outcome. Called by one thread. */
    List<Outcome> commit(List<Group> groups, long wallMillis);

    /** Of a shard that has been acquired. */
    ShardState shardState(int shard);

    ScheduleStore schedules();

    /** The epochs of all shards' latest leases, lowest first. */
    List<Long> epochs();

    /** The stored states of a shard's robots by their ids. Most robots have none. */
    Map<String, String> robotStates(int shard);

    /** The specs of a shard's robots. One whose secrets cannot be decrypted is marked {@link RobotSecrets#LOCKED}. */
    List<String> robots(int shard);

    List<Document> documents(int shard);

    /** Those of one kind, as of one moment. */
    List<Document> documents(String kind);

    boolean has(Document document);

    /** The shard's missions that are not final, oldest first. */
    List<MissionRow> liveMissions(int shard);

    @Nullable
    MissionRow mission(String id);

    /** Only the mission's summary, which is small however large its checkpoint is. */
    @Nullable
    String summary(String id);

    /** Summaries of missions, newest first. No states means all; {@code before} is an id. */
    List<String> summaries(Set<String> states, @Nullable String robot, @Nullable String before, int limit);

    @Nullable
    String recipe(String hash);

    @Nullable
    KeyClaim claim(String key);

    RecordStore records();

    // The lengths in bytes of what the methods above return, or 0, so that it can be counted before it is read.

    long checkpointLength(String mission);

    long recipeLength(String hash);

    /** The id of the latest fleet event, or 0. */
    long lastEventId();

    /**
     * Up to {@code limit} of the events that directly follow the one with the id {@code after}. None if those are no
     * longer kept, or if the store never had that event.
     */
    List<FleetEvent> eventsAfter(long after, int limit);
}
