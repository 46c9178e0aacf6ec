package dev.sortie.robotcheck;

/** How a robot did on one rule. */
public record Finding(Result result, String rule, String detail) {
    public enum Result {
        PASS,
        /** The protocol allows this, and recommends otherwise. */
        WARN,
        SKIP,
        FAIL
    }
}
