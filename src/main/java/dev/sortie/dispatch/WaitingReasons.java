package dev.sortie.dispatch;

import static java.util.Objects.requireNonNull;

import dev.sortie.mission.Mission;
import dev.sortie.model.Wait;
import dev.sortie.tree.Spelling;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** Tells the missions of a {@link Backlog} why no robot takes them, judging by the robot that comes closest. */
final class WaitingReasons {
    private static final int LONGEST_DETAIL = 300;

    /** Each new reason is a write to the store. */
    private static final int NEW_REASONS_A_SURVEY = 100;

    private final Backlog backlog;
    private final Roster roster;
    private final Set<Mission> unexplained = new LinkedHashSet<>();
    private final Deque<Demand> toExplainAgain = new ArrayDeque<>();

    WaitingReasons(Backlog backlog, Roster roster) {
        this.backlog = backlog;
        this.roster = roster;
    }

    void add(Mission mission) {
        // A recovered mission keeps its reason for now, or each restart would store all that wait again.
        if (mission.summary().waitingFor() != Wait.ROBOT || mission.summary().waitingReason() == null) {
            unexplained.add(mission);
        }
    }

    void remove(Mission mission) {
        unexplained.remove(mission);
    }

    boolean hasUnexplained() {
        return !unexplained.isEmpty();
    }

    /** Gives one mission its first reason, and returns the cost of that in checks. */
    int explainNext() {
        Mission mission = unexplained.iterator().next();
        unexplained.remove(mission);
        Demand demand = requireNonNull(backlog.demandOf(mission));
        int checks = demand.reason == null ? roster.size() : 0;
        demand.reason = demand.reason != null ? demand.reason : reasonFor(demand);
        mission.commands().explainWait(Wait.ROBOT, demand.reason);
        return checks + PoolDispatcher.CHECKS_AT_ONCE / NEW_REASONS_A_SURVEY;
    }

    /** Goes round the demands, a part of them after each survey. */
    void revise() {
        if (toExplainAgain.isEmpty()) {
            toExplainAgain.addAll(backlog.demands());
        }
        int told = 0;
        for (int checks = 0;
                !toExplainAgain.isEmpty() && checks < PoolDispatcher.CHECKS_AT_ONCE;
                checks += 1 + roster.size()) {
            Demand demand = toExplainAgain.element();
            String reason = reasonFor(demand);
            demand.reason = reason;
            for (Mission mission : demand.missions) {
                if (mission.commands().explainWait(Wait.ROBOT, reason) && ++told == NEW_REASONS_A_SURVEY) {
                    return;
                }
            }
            toExplainAgain.remove();
        }
    }

    /** It names no counts, or every change in the fleet would have all waiting missions stored again. */
    private String reasonFor(Demand demand) {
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
