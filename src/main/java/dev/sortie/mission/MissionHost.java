package dev.sortie.mission;

import dev.sortie.claim.ClaimCalls;
import dev.sortie.mission.action.ServiceCalls;
import dev.sortie.store.Lease;

/** What a mission needs of the shard that owns it. */
public interface MissionHost {
    LoopContext context();

    Lease lease();

    ServiceCalls serviceCalls();

    ClaimCalls claimCalls();

    /** Entries were written to a queued mission's blackboard, which its pool's scripts may read. */
    void rewritten(Mission mission);

    /** The mission's final state is on disk. */
    void ended(Mission mission);

    /** The store refused a write, because another process has acquired the shard. */
    void fenced();
}
