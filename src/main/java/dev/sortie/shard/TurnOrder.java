package dev.sortie.shard;

import dev.sortie.mission.Mission;
import dev.sortie.mission.MissionStage;
import dev.sortie.model.MissionSummary;
import dev.sortie.robot.session.ActionLedger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A robot's missions, and whose turn it is: the one that has the robot, those that it preempted, and the queue. */
final class TurnOrder {

    /** The one that had the robot last comes first. */
    private static final Comparator<Mission> RECOVERED_ORDER = Comparator.<Mission, Boolean>comparing(
                    mission -> mission.stage().isPreempted())
            .thenComparing(Mission::startedAt, Comparator.nullsLast(Comparator.reverseOrder()))
            .thenComparing(Mission.QUEUE_ORDER);

    private final NavigableSet<Mission> queued = new TreeSet<>(Mission.QUEUE_ORDER);

    /** Those of the queued missions that may preempt. */
    private final NavigableSet<Mission> preempting = new TreeSet<>(Mission.QUEUE_ORDER);

    /** Those of the queued missions that came from a pool. */
    private final List<Mission> pooled = new ArrayList<>(0);

    /** The first has the robot, or is next to have it back. Each of the others was preempted by the one before it. */
    private final List<Mission> started = new ArrayList<>(1);

    /** Missions that had the robot, and that this process cannot run. The robot is theirs until they are cancelled. */
    private final NavigableSet<String> parked = new TreeSet<>();

    /** Parked missions that never had the robot. They keep no other from it. */
    private final Set<String> parkedInQueue = new TreeSet<>();

    @Nullable
    Mission first() {
        return started.isEmpty() ? null : started.get(0);
    }

    /** Those that wait for the robot, in the order in which they will have it. */
    Stream<Mission> waiting() {
        return Stream.concat(started.stream().skip(1), queued.stream());
    }

    int waitingCount() {
        return queued.size() + preemptedCount();
    }

    int preemptedCount() {
        return Math.max(0, started.size() - 1);
    }

    List<Mission> started() {
        return List.copyOf(started);
    }

    List<Mission> pooled() {
        return List.copyOf(pooled);
    }

    /** The first of the queued missions, other than an idle tree's, that no hold keeps back. */
    @Nullable
    Mission nextInLine(Holds holds) {
        return find(
                queued,
                mission -> mission.stage() == MissionStage.QUEUED
                        && !mission.summary().idle()
                        && !holds.keepBack(mission.summary()));
    }

    List<Mission> all() {
        return Stream.concat(started.stream(), queued.stream()).toList();
    }

    boolean isBehindAnother(MissionSummary mission) {
        return mission.startedAt() != null
                && !started.isEmpty()
                && !started.get(0).id().equals(mission.id());
    }

    /** The id of a parked mission that has the robot, or null. */
    @Nullable
    String firstParked() {
        return parked.isEmpty() ? null : parked.first();
    }

    boolean hasAnyParked() {
        return !parked.isEmpty() || !parkedInQueue.isEmpty();
    }

    void setParked(MissionSummary mission, boolean isParked) {
        Set<String> ids = mission.startedAt() == null ? parkedInQueue : parked;
        if (isParked) {
            ids.add(mission.id());
        } else {
            ids.remove(mission.id());
        }
    }

    void add(Mission mission) {
        if (mission.startedAt() != null) {
            started.add(mission);
            started.sort(RECOVERED_ORDER);
        } else {
            queued.add(mission);
            if (mission.summary().pool() != null) {
                pooled.add(mission);
            }
            if (mission.summary().preempt()) {
                preempting.add(mission);
            }
        }
    }

    /** The same mission with another tree keeps its place. */
    void replace(Mission earlier, Mission later) {
        if (!Collections.replaceAll(started, earlier, later)) {
            remove(earlier);
            add(later);
        }
    }

    void remove(Mission mission) {
        noteDisplaced();
        queued.remove(mission);
        preempting.remove(mission);
        started.remove(mission);
        pooled.remove(mission);
    }

    /**
     * Gives the robot to the mission whose turn it is.
     *
     * @param available false while the robot is offline, or each mission would have its turn and fail
     * @param ready whether the mission whose turn it is can start yet. Until it can, no other takes its place
     */
    void dispatch(boolean available, ActionLedger actions, Holds holds, long wallMillis, Predicate<Mission> ready) {
        waitingBehind().forEach(mission -> mission.preemption().handOverAtOnce());
        noteDisplaced();
        Mission first = first();
        Predicate<Mission> mayStart = mission -> mission.stage() == MissionStage.QUEUED
                && !holds.keepBack(mission.summary())
                && (mission.summary().startBy() == null
                        || mission.summary().startBy().toEpochMilli() >= wallMillis);
        Mission next = null;
        if (available && first == null && !actions.hasUnconfirmedCancels()) {
            next = find(queued, mayStart);
        } else if (available
                && first != null
                && !actions.isBlocked()
                && !first.stage().isClosing()) {
            next = preemptor(first, holds, mayStart);
        }
        if (next != null
                && ready.test(next)
                && (first == null || first.preemption().askForRobot())) {
            queued.remove(next);
            preempting.remove(next);
            pooled.remove(next);
            started.add(0, next);
            next.start();
            waitingBehind().forEach(Mission::reconcile);
        } else if (next == null && first != null) {
            if (!first.stage().isPreempted()) {
                first.preemption().withdrawRequest(holds.keepBack(first.summary()));
            } else if (available && !holds.keepBack(first.summary())) {
                first.preemption().giveBack();
            } else {
                first.reconcile();
            }
        }
    }

    /**
     * The queued mission that may take the robot from {@code first}, or null. If a hold keeps {@code first} from the
     * robot, that is any mission which the hold lets through, whatever its priority.
     */
    private @Nullable Mission preemptor(Mission first, Holds holds, Predicate<Mission> mayStart) {
        boolean keptOff = first.stage().isPreempted() ? holds.keepBack(first.summary()) : holds.stop(first.summary());
        Predicate<Mission> mayTake = first.preemption().keepsRobot()
                ? mayStart.and(mission -> mission.summary().overrideHold())
                : mayStart;
        Mission next = find(keptOff ? queued : preempting, mayTake);
        return next != null && (keptOff || priority(next) > priority(first)) ? next : null;
    }

    private void noteDisplaced() {
        boolean moved = false;
        for (Mission mission : started) {
            if (moved) {
                mission.preemption().noteDisplaced();
            }
            moved |= started.size() > 1 && mission.preemption().hasMoved();
        }
    }

    private List<Mission> waitingBehind() {
        return started.size() < 2 ? List.of() : List.copyOf(started.subList(1, started.size()));
    }

    private static @Nullable Mission find(NavigableSet<Mission> missions, Predicate<Mission> test) {
        for (Mission mission : missions) {
            if (test.test(mission)) {
                return mission;
            }
        }
        return null;
    }

    private static int priority(Mission mission) {
        return mission.summary().priority();
    }
}
