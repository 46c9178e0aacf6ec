package dev.sortie.dispatch;

import static java.util.Objects.requireNonNull;

import dev.sortie.tree.Spelling;
import java.util.Iterator;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** Says why no robot takes a mission, from the robot that comes closest to it. */
final class WaitingReasons {
    private static final int LONGEST_DETAIL = 300;

    private WaitingReasons() {}

    /** It names no counts, or every change in the fleet would have all waiting missions stored again. */
    static String of(Demand demand, Roster roster) {
        Candidate closest = null;
        Demand.Fit fit = Demand.Fit.OTHER_LABELS;
        for (Iterator<Candidate> robots = roster.all().iterator(); robots.hasNext(); ) {
            Candidate robot = robots.next();
            Demand.Fit its = demand.fit(robot.traits(), roster.isAllSimulated());
            Candidate.Availability availability = robot.traits().availability();
            if (its == Demand.Fit.FITS && availability.compareTo(Candidate.Availability.BUSY) <= 0) {
                return "Every robot that fits is busy, held or offline.";
            }
            if (closest == null
                    || its.compareTo(fit) > 0
                    || (its == fit
                            && its == Demand.Fit.FITS
                            && availability.compareTo(closest.traits().availability()) < 0)) {
                closest = robot;
                fit = its;
            }
        }
        if (closest == null) {
            return "There is no robot.";
        }
        Candidate.Traits robot = closest.traits();
        return switch (fit) {
            case OTHER_LABELS ->
                "No robot has the labels "
                        + StringUtils.abbreviate(
                                demand.terms.rule().wantedLabels().entrySet().stream()
                                        .map(label -> label.getKey() + ":" + label.getValue())
                                        .collect(Collectors.joining(", ")),
                                LONGEST_DETAIL)
                        + ".";
            case SIMULATED -> "Beside real robots, a simulated one takes only missions that choose it by a label.";
            case LACKS_A_LEAF ->
                "No robot of the pool offers all the tree's leaves: " + closest.robot() + " lacks "
                        + Spelling.list(demand.terms.leaves().stream()
                                .filter(leaf ->
                                        !requireNonNull(robot.offer().leaves()).contains(leaf))
                                .toList())
                        + ".";
            case TREE_DOES_NOT_LOAD ->
                "The tree loads for no robot of the pool. For " + closest.robot() + ": "
                        + StringUtils.abbreviate(
                                demand.terms.unfit().get(robot.offer().hash()), LONGEST_DETAIL);
            case WHEN_IS_FALSE ->
                "No robot of the pool meets 'when'. For " + closest.robot() + " it "
                        + StringUtils.abbreviate(demand.objection(robot), LONGEST_DETAIL) + ".";
            case FITS ->
                robot.availability() == Candidate.Availability.HELD
                        ? "Every robot that fits is held or offline."
                        : "Every robot that may fit is offline.";
        };
    }
}
