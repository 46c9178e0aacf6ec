package dev.sortie.tree;

import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/**
 * What a tree is loaded for, and the leaves that the robot or the scenario provides.
 *
 * @param telemetry the keys that a simulation supplies
 */
public record Target(Mode mode, Map<String, NodeModel> leaves, Set<String> telemetry) {
    public static final Target VALIDATION = new Target(Mode.VALIDATION, Map.of());
    public static final Target NO_ROBOT = new Target(Mode.NO_ROBOT, Map.of());

    public Target(Mode mode, Map<String, NodeModel> leaves) {
        this(mode, leaves, Set.of());
    }

    /** Whether the key is supplied, or the value that it is a field of. */
    public boolean supplies(String key) {
        return telemetry.contains(key) || telemetry.contains(StringUtils.substringBefore(key, '.'));
    }

    public enum Mode {
        /** Checked for no robot in particular. */
        VALIDATION,
        /** A mission without a robot. */
        NO_ROBOT,
        REAL_ROBOT,
        /** A real robot that has not yet said what it offers. The leaves are checked when it does. */
        UNHEARD_ROBOT,
        SIMULATED_ROBOT,
        /** A simulation, whose leaves are what the request says, whatever a palette does. */
        DRY_RUN,
        /** A simulation that also supplies telemetry, so that a palette's scripted conditions can be evaluated. */
        DRY_RUN_WITH_TELEMETRY;

        public boolean isDryRun() {
            return this == DRY_RUN || this == DRY_RUN_WITH_TELEMETRY;
        }
    }
}
