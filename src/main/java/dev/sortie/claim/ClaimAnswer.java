package dev.sortie.claim;

import static java.util.Objects.requireNonNullElse;

/** What has become of a claim, as far as that is on disk. */
public record ClaimAnswer(Claim.Status status, String message) {
    static ClaimAnswer of(Claim claim) {
        return new ClaimAnswer(claim.status(), requireNonNullElse(claim.message(), ""));
    }
}
