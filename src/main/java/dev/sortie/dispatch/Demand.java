package dev.sortie.dispatch;

import static java.util.Objects.requireNonNull;

import dev.sortie.common.Labels;
import dev.sortie.engine.EntryName;
import dev.sortie.engine.TreeState;
import dev.sortie.mission.Mission;
import dev.sortie.model.PoolRule;
import dev.sortie.script.ScriptException;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a mission asks of a robot. Missions that ask the same share one, so a robot is judged once for all of them. */
public final class Demand {
    /**
     * @param entries the values on the mission's blackboard that its scripts read
     * @param unfit why its tree does not load for some robots, by the hashes of their offers
     */
    record Terms(PoolRule rule, Set<String> leaves, Map<String, Object> entries, Map<String, String> unfit) {}

    /** How far a robot gets in the checks, in their order. */
    enum Fit {
        OTHER_LABELS,
        SIMULATED,
        LACKS_A_LEAF,
        TREE_DOES_NOT_LOAD,
        WHEN_IS_FALSE,
        FITS
    }

    private static final Logger LOG = LoggerFactory.getLogger(Demand.class);

    final Terms terms;
    final NavigableSet<Mission> missions = new TreeSet<>(Mission.QUEUE_ORDER);

    /** What its missions were last told of why they wait. */
    @Nullable
    String reason;

    private final @Nullable RobotScript when;
    private final @Nullable RobotScript prefer;
    private boolean warned;

    Demand(Mission mission, Map<String, String> unfit) {
        PoolRule rule = requireNonNull(mission.summary().pool());
        TreeState tree = mission.tree();
        when = RobotScript.checked("pool.when", rule.when(), tree.program().constants());
        prefer =
                RobotScript.checked("pool.prefer", rule.prefer(), tree.program().constants());
        Map<String, Object> entries = new HashMap<>();
        scripts()
                .flatMap(RobotScript::entryKeys)
                .forEach(key -> entries.computeIfAbsent(key, unused -> tree.read(new EntryName(EntryName.MAIN, key))));
        terms = new Terms(rule, tree.program().robotLeaves().keySet(), entries, unfit);
    }

    /** Throws {@link Refusal} if no robot could ever be judged by the rule. */
    public static void check(PoolRule rule, Map<String, Object> constants) {
        Labels.check("pool.labels", rule.wantedLabels());
        RobotScript.checked("pool.when", rule.when(), constants);
        RobotScript.checked("pool.prefer", rule.prefer(), constants);
    }

    /** The robot's own shard asks this again when the mission arrives, as the dispatcher's knowledge may be old. */
    public static boolean stillFits(Mission mission, Function<Set<String>, Candidate.Traits> robot) {
        Demand demand = new Demand(mission, Map.of());
        return demand.fit(robot.apply(demand.telemetryKeys().collect(Collectors.toSet())), true) == Fit.FITS;
    }

    Stream<String> telemetryKeys() {
        return scripts().flatMap(RobotScript::telemetryKeys);
    }

    boolean hasPreference() {
        return prefer != null;
    }

    /** {@code anySimulated} lets a simulated robot take a mission that does not choose it by a label. */
    Fit fit(Candidate.Traits robot, boolean anySimulated) {
        Map<String, String> labels = terms.rule().wantedLabels();
        Candidate.Offer offer = robot.offer();
        if (!robot.labels().entrySet().containsAll(labels.entrySet())) {
            return Fit.OTHER_LABELS;
        }
        if (offer.simulated() && labels.isEmpty() && !anySimulated) {
            return Fit.SIMULATED;
        }
        if (offer.leaves() != null && !offer.leaves().containsAll(terms.leaves())) {
            return Fit.LACKS_A_LEAF;
        }
        if (terms.unfit().containsKey(offer.hash())) {
            return Fit.TREE_DOES_NOT_LOAD;
        }
        return robot.availability() == Candidate.Availability.OFFLINE || objection(robot) == null
                ? Fit.FITS
                : Fit.WHEN_IS_FALSE;
    }

    /** Why {@code when} rules a robot out, or null. */
    @Nullable
    String objection(Candidate.Traits robot) {
        try {
            return when == null || when.test(robot.telemetry(), terms.entries()) ? null : "is false";
        } catch (ScriptException e) {
            return "cannot be evaluated: " + e.getMessage();
        }
    }

    /** A robot for which it cannot be evaluated comes last. */
    double preference(Candidate.Traits robot) {
        try {
            return prefer == null ? 0 : prefer.number(robot.telemetry(), terms.entries());
        } catch (ScriptException e) {
            if (!warned) {
                warned = true;
                LOG.warn(
                        "The 'prefer' of mission {} cannot be evaluated for a robot, which comes last: {}",
                        missions.first().id(),
                        StringUtils.normalizeSpace(e.getMessage()));
            }
            return Double.NEGATIVE_INFINITY;
        }
    }

    private Stream<RobotScript> scripts() {
        return Stream.concat(Stream.ofNullable(when), Stream.ofNullable(prefer));
    }
}
