package dev.sortie.model;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Why a robot starts nothing, or only some things. It is stored in this form too.
 *
 * @param by who set it
 */
public record Hold(Kind kind, String reason, String by, Instant at) {
    /** The author of the holds that Sortie sets by itself. */
    public static final String SERVICE = "sortie";

    public static final int MAX_OF_A_KIND = 10;

    /**
     * The holds with this one after them, unless it only repeats one. Where there would be too many of its kind, the
     * first and the latest ones stay.
     */
    public List<Hold> addedTo(List<Hold> holds) {
        List<Hold> alike = holds.stream().filter(other -> other.kind == kind).toList();
        // Each outage is a new one, whose time decides which missions with overrideHold it stops.
        if (kind != Kind.OUTAGE
                && alike.stream().anyMatch(other -> other.reason.equals(reason) && other.by.equals(by))) {
            return holds;
        }
        List<Hold> all = new ArrayList<>(holds);
        if (alike.size() >= MAX_OF_A_KIND) {
            all.remove(alike.get(1));
        }
        all.add(this);
        return List.copyOf(all);
    }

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
