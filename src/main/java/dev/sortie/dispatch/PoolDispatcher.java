package dev.sortie.dispatch;

import static java.util.Objects.requireNonNull;

import dev.sortie.common.Refusal;
import dev.sortie.executor.Loop;
import dev.sortie.executor.Timer;
import dev.sortie.mission.Mission;
import dev.sortie.mission.MissionStage;
import dev.sortie.model.Wait;
import dev.sortie.tree.InvalidTreeException;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Gives the missions of all pools to robots. It keeps one thing true: no free robot fits a waiting mission. So it looks
 * only at the robots and demands that have changed since that last held. Belongs to the loop of its shard.
 */
public final class PoolDispatcher {
    /** The shard in which missions wait for a robot. Stored data depends on it. */
    public static final int SHARD = 0;

    /** How long the robots are still followed after the last mission has left. */
    private static final long LINGER_MILLIS = 5000;

    // These keep a large fleet with many different demands from holding up the loop's ticks.
    static final int CHECKS_AT_ONCE = 20_000;
    private static final long PAUSE_MILLIS = 5;

    private static final long SET_ASIDE_MILLIS = 2000;
    private static final Set<Refusal.Kind> ABOUT_THE_ROBOT =
            EnumSet.of(Refusal.Kind.MOVING, Refusal.Kind.UNAVAILABLE, Refusal.Kind.INVALID);

    public interface Host {
        /** The result comes on any thread. */
        CompletableFuture<List<Candidate>> survey(int shard, Set<String> telemetryKeys);

        /**
         * Loads the tree for the robot and, if the mission is {@code stillWanted} then, moves it there. Completes on
         * any thread, with what the robot's shard says of the robot afterwards.
         */
        CompletableFuture<List<Candidate>> assign(Mission mission, String robot, BooleanSupplier stillWanted);
    }

    private final Loop loop;
    private final Host host;
    private final Backlog backlog = new Backlog();
    private final Roster roster = new Roster(this::robotIsFree);
    private final WaitingReasons reasons = new WaitingReasons(backlog, roster);
    private final Surveys surveys;
    private final Timer matching;

    // Missions that may be judged only after a survey: those that came before the present one began, and since.
    private final Map<Mission, Demand> inSurvey = new LinkedHashMap<>();
    private final Map<Mission, Demand> beforeSurvey = new LinkedHashMap<>();

    private final Set<Mission> assigning = new HashSet<>();
    private final Set<String> freedRobots = new LinkedHashSet<>();
    private final Set<String> changedRobots = new LinkedHashSet<>();
    private final Set<Demand> newDemands = new LinkedHashSet<>();

    /** Until when the roster is kept up to date. */
    private long followUntil = Long.MIN_VALUE;

    private Set<String> surveyedKeys = Set.of();
    private boolean rosterIsCurrent;
    private boolean allSimulated;
    private boolean closed;

    public PoolDispatcher(Loop loop, Host host) {
        this.loop = loop;
        this.host = host;
        matching = Timer.of(loop, this::match);
        surveys = new Surveys(loop, host, roster, new SurveyListener());
    }

    public int waiting() {
        return backlog.size() + inSurvey.size() + beforeSurvey.size();
    }

    public void add(Mission mission) {
        Demand demand = new Demand(mission, Map.of());
        followUntil = loop.now() + LINGER_MILLIS;
        // It may not overtake those that wait for a survey, nor be judged by telemetry from before it came.
        boolean needsNoTelemetry =
                demand.telemetryKeys().allMatch(key -> roster.freeCount() == 0 && surveyedKeys.contains(key));
        if (rosterIsCurrent && inSurvey.isEmpty() && beforeSurvey.isEmpty() && needsNoTelemetry) {
            enter(mission, demand);
        } else {
            beforeSurvey.put(mission, demand);
            surveys.requestSoon();
        }
    }

    public void remove(Mission mission) {
        inSurvey.remove(mission);
        beforeSurvey.remove(mission);
        assigning.remove(mission);
        reasons.remove(mission);
        backlog.remove(mission);
    }

    public void report(Candidate robot) {
        roster.update(robot);
    }

    public void close() {
        closed = true;
    }

    private void enter(Mission mission, Demand own) {
        Demand demand = backlog.add(mission, own);
        if (demand.missions.size() == 1) {
            newDemands.add(demand);
        }
        reasons.add(mission);
        matching.fireBy(loop.now());
    }

    private void robotIsFree(String robot, boolean isNew) {
        (isNew ? freedRobots : changedRobots).add(robot);
        if (isNew) {
            matching.fireNext();
        } else {
            matching.fireBy(loop.now() + PAUSE_MILLIS);
        }
    }

    private void match() {
        for (int checks = 0; !closed && checks < CHECKS_AT_ONCE; ) {
            if (!freedRobots.isEmpty()
                    || (newDemands.isEmpty() && !reasons.hasUnexplained() && !changedRobots.isEmpty())) {
                checks += matchRobot(freedRobots.isEmpty() ? changedRobots : freedRobots);
            } else if (!newDemands.isEmpty()) {
                checks += matchDemand(newDemands.iterator().next());
            } else if (reasons.hasUnexplained()) {
                checks += reasons.explainNext();
            } else {
                return;
            }
        }
        matching.fireAt(closed ? Timer.NEVER : loop.now() + PAUSE_MILLIS);
    }

    /** Like {@link #matchDemand}, it returns about how many checks it made. */
    private int matchRobot(Set<String> toCheck) {
        String id = toCheck.iterator().next();
        Candidate robot = roster.free(id);
        Demand demand = robot == null ? null : backlog.firstFor(robot, roster.isAllSimulated());
        if (demand == null) {
            toCheck.remove(id);
        }
        return 1 + backlog.demands().size() + (demand == null ? 0 : matchDemand(demand));
    }

    private int matchDemand(Demand first) {
        Demand demand = first;
        Candidate robot = demand.missions.isEmpty() ? null : roster.bestFor(demand);
        int checks = 1 + roster.freeCount();
        // The robot that it prefers may be wanted by a mission that comes before it.
        while (robot != null) {
            Demand earlier = requireNonNull(backlog.firstFor(robot, roster.isAllSimulated()));
            checks += backlog.demands().size() + roster.freeCount();
            if (earlier == demand) {
                assign(demand.missions.first(), demand, robot);
                return checks;
            }
            demand = earlier;
            robot = roster.bestFor(demand);
        }
        newDemands.remove(first);
        return checks;
    }

    private void assign(Mission mission, Demand demand, Candidate robot) {
        remove(mission);
        if (mission.stage() != MissionStage.QUEUED) {
            return;
        }
        assigning.add(mission);
        roster.reserve(robot.robot());
        var unused = host.assign(mission, robot.robot(), () -> assigning.contains(mission))
                .whenComplete((news, failure) -> loop.execute(() -> assigned(mission, demand, robot, news, failure)));
    }

    private void assigned(
            Mission mission,
            Demand demand,
            Candidate robot,
            @Nullable List<Candidate> news,
            @Nullable Throwable failure) {
        Map<String, String> unfit = new HashMap<>(demand.terms.unfit());
        Throwable cause = ExceptionUtils.getRootCause(failure);
        long pause = 0;
        if (news != null) {
            news.forEach(roster::update);
        } else if (cause instanceof InvalidTreeException invalid) {
            unfit.put(robot.traits().offer().hash(), String.valueOf(invalid.getMessage()));
        } else if (cause instanceof Refusal refusal && ABOUT_THE_ROBOT.contains(refusal.kind())) {
            roster.markOffline(robot.robot());
        } else if (assigning.contains(mission)) {
            // Tried again at once, it would keep every later mission from the robots.
            pause = SET_ASIDE_MILLIS;
            mission.commands()
                    .explainWait(
                            Wait.ROBOT,
                            "Its tree could not be loaded for " + robot.robot() + ", and is tried again soon: "
                                    + ExceptionUtils.getRootCauseMessage(failure));
        }
        roster.unreserve(robot.robot());
        Runnable backToTheBacklog = () -> {
            if (assigning.remove(mission) && !closed) {
                enter(mission, new Demand(mission, unfit));
            }
        };
        if (pause == 0) {
            backToTheBacklog.run();
        } else {
            loop.after(pause, backToTheBacklog);
        }
    }

    private final class SurveyListener implements Surveys.Listener {
        private long revisedAt;

        @Override
        public @Nullable Set<String> surveyBegins() {
            if (waiting() > 0 || !assigning.isEmpty()) {
                followUntil = loop.now() + LINGER_MILLIS;
            }
            if (closed || loop.now() > followUntil) {
                rosterIsCurrent = false;
                roster.clear();
                return null;
            }
            inSurvey.putAll(beforeSurvey);
            beforeSurvey.clear();
            Set<String> keys = new TreeSet<>(backlog.telemetryKeys());
            inSurvey.values().forEach(demand -> demand.telemetryKeys().forEach(keys::add));
            surveyedKeys = keys;
            return keys;
        }

        @Override
        public void surveyEnded() {
            rosterIsCurrent = true;
            if (allSimulated != roster.isAllSimulated()) {
                allSimulated = roster.isAllSimulated();
                newDemands.addAll(backlog.demands());
                matching.fireBy(loop.now());
            }
            if (!closed && loop.now() - revisedAt >= Surveys.PERIOD_MILLIS / 2) {
                revisedAt = loop.now();
                reasons.revise();
            }
            inSurvey.forEach(PoolDispatcher.this::enter);
            inSurvey.clear();
        }
    }
}
