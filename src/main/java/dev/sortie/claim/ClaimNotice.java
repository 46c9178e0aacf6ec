package dev.sortie.claim;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sortie.common.Json;
import dev.sortie.engine.GrantEnd;
import dev.sortie.store.Change;
import dev.sortie.store.Document;
import org.jspecify.annotations.Nullable;

/**
 * What a mission tells the owner of the claims. It is stored in the same commit as the mission's checkpoint and read
 * from there, so it is never lost, late or ahead of what a crash leaves of the mission. The names in here are stored.
 *
 * @param subject the id of a claim, or of a mission from {@code RELEASE} on
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ClaimNotice(
        Type type,
        String subject,
        @Nullable Claim claim,
        long run,
        @Nullable GrantEnd end) {
    public static final String KIND = "claim-notice";

    /** Notices that are read together take effect in this order. */
    public enum Type {
        OPEN,
        /** Takes a claim back unless it has been granted. The answer says which came first. */
        WITHDRAW,
        /** The mission makes no use of the claim, whatever has become of it. */
        CLOSE,
        /** A {@code WithResource} is done with its grant. */
        RELEASE,
        /** The mission cannot go on for now, so its waiting claims are withdrawn. */
        MISSION_PARKED,
        /** The mission has ended without its tree being halted. */
        MISSION_ENDED
    }

    public static ClaimNotice open(Claim claim) {
        return new ClaimNotice(Type.OPEN, claim.id(), claim, 0, null);
    }

    public static ClaimNotice of(Type type, String subject) {
        return new ClaimNotice(type, subject, null, 0, null);
    }

    public static ClaimNotice release(String mission, long run, GrantEnd end) {
        return new ClaimNotice(Type.RELEASE, mission, null, run, end);
    }

    public Change toChange() {
        return new Change.PutDocument(
                new Document(Claims.SHARD, KIND, subject + " " + run + " " + type, Json.write(this)));
    }
}
