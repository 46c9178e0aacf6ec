package dev.sortie.claim;

import static java.util.Objects.requireNonNullElse;

/** What has become of a claim, as far as that is on disk. */
public record ClaimAnswer(Claim.Status status, String message) {
    public static final ClaimAnswer WAITING = new ClaimAnswer(Claim.Status.WAITING, "");

    static ClaimAnswer of(Claim claim) {
        return new ClaimAnswer(claim.status(), requireNonNullElse(claim.message(), ""));
    }
}
