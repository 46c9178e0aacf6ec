package dev.sortie.claim;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sortie.script.Values;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A mission's request for resources, or its arrival at a rendezvous. The names in here are the stored format.
 *
 * @param id that of the action's attempt
 * @param run the number of the tree's start, which all its attempts share
 * @param parties for a rendezvous
 * @param within the runs of the mission's {@code WithResource} nodes above this one, which cannot end before it
 * @param since the wall time from which it has waited, or has had its resources
 * @param message why it was refused
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Claim(
        String id,
        Kind kind,
        Claimant by,
        long run,
        List<String> names,
        int parties,
        List<Long> within,
        long since,
        Status status,
        @Nullable String message) {
    /** By priority, and then by the time for which they have waited. */
    public static final Comparator<Claim> ORDER = Comparator.<Claim>comparingInt(
                    claim -> claim.by().priority())
            .reversed()
            .thenComparingLong(Claim::since)
            .thenComparing(Claim::id);

    public enum Kind {
        RESOURCE,
        RENDEZVOUS
    }

    public enum Status {
        WAITING,
        /** It has its resources, or all parties have arrived. */
        GRANTED,
        /** Its mission is done with it, but the robot may still stand in the resource. */
        KEPT,
        /** It was taken back before it was granted. */
        WITHDRAWN,
        REFUSED,
        /** Its mission is the youngest in a cycle of waits. */
        DEADLOCKED
    }

    public record Claimant(
            String mission, String name, @Nullable String robot, int priority) {
        /** Who takes up room in a resource. A robot does so once, however many of its claims name the resource. */
        public String occupant() {
            return robot != null ? "robot " + robot : "mission " + mission;
        }

        public String describe() {
            return Values.describe(name) + " (" + mission + (robot == null ? "" : " on " + robot) + ")";
        }
    }

    public Claim with(Status now, @Nullable String why) {
        return new Claim(id, kind, by, run, names, parties, within, since, now, why);
    }

    public Claim granted(long wallMillis) {
        return new Claim(id, kind, by, run, names, parties, within, wallMillis, Status.GRANTED, null);
    }

    /** What stays of a grant for one of its resources. A robot has at most one of these for each. */
    public Claim kept(String name, long wallMillis) {
        return new Claim(keptId(name), kind, by, run, List.of(name), 0, List.of(), wallMillis, Status.KEPT, null);
    }

    public String keptId(String name) {
        return name + " " + by.occupant();
    }
}
