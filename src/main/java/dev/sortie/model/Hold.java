package dev.sortie.model;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.Locale;

/**
 * Why a robot starts nothing, or only some things. It is stored in this form too.
 *
 * @param by who set it
 */
public record Hold(Kind kind, String reason, String by, Instant at) {
    /** The author of the holds that Sortie sets by itself. */
    public static final String SERVICE = "sortie";

    /** Of several holds on one robot, the first in this order is shown. */
    public enum Kind {
        @JsonProperty("operator")
        OPERATOR,
        @JsonProperty("fleet")
        FLEET,
        @JsonProperty("outage")
        OUTAGE,
        /** The robot's mission finishes, and no other starts. */
        @JsonProperty("drain")
        DRAIN,
        /** The missions that were submitted before it wait. */
        @JsonProperty("failure")
        FAILURE;

        /** Whether it stops the robot's mission, as a pause does. */
        public boolean stops() {
            return this != DRAIN && this != FAILURE;
        }

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
