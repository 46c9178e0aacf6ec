package dev.sortie.shard;

import dev.sortie.dispatch.Candidate;
import dev.sortie.mission.Mission;
import dev.sortie.mission.MissionStage;

/** Whether a robot can take work from a pool, and what follows from that for such work and for its idle tree. */
final class RobotAvailability {
    private final RobotQueue robot;
    private final IdleRuns idle;
    private final PoolRobots pools;
    private Candidate.Availability told = Candidate.Availability.OFFLINE;

    RobotAvailability(RobotQueue robot, IdleRuns idle, PoolRobots pools) {
        this.robot = robot;
        this.idle = idle;
        this.pools = pools;
    }

    Candidate.Availability now() {
        Mission idling = idle.mission();
        if (robot.isClosed() || !robot.session().isOnline()) {
            return Candidate.Availability.OFFLINE;
        }
        if (robot.hold() != null) {
            return Candidate.Availability.HELD;
        }
        if (robot.isTakenByParkedMission()
                || robot.missionCount() > (idling == null ? 0 : 1)
                || robot.session().actions().isBlocked()) {
            return Candidate.Availability.BUSY;
        }
        if (idling != null) {
            return idling.preemption().keepsRobot() ? Candidate.Availability.BUSY : Candidate.Availability.IDLING;
        }
        return robot.session().actions().hasUnconfirmedCancels()
                ? Candidate.Availability.BUSY
                : Candidate.Availability.FREE;
    }

    /**
     * A mission from a pool stays only if the robot still fits it, and it can begin now, or as soon as the idle tree
     * has stopped for it.
     */
    void returnWhatCannotBegin(TurnOrder turns, Holds holds) {
        Mission idling = idle.mission();
        Mission first = turns.first();
        boolean open = robot.session().isOnline()
                && !robot.isTakenByParkedMission()
                && !robot.session().actions().isBlocked()
                && (first == null
                        || (first.equals(idling) && !first.preemption().keepsRobot()));
        for (Mission mission : turns.pooled()) {
            if (mission.stage() == MissionStage.QUEUED
                    && !(open && mission.equals(turns.nextInLine(holds)) && pools.fits(mission, robot))) {
                pools.sendBack(mission);
            }
        }
    }

    void cancelIdleTreeIfInTheWay(TurnOrder turns, Holds holds) {
        Mission idling = idle.mission();
        if (idling != null
                && (turns.nextInLine(holds) != null || robot.session().spec().idle() == null)) {
            idling.commands().giveWay();
        }
    }

    /** To be called after any change in the robot or its missions. */
    void review() {
        idle.review();
        if (now() != told) {
            told = now();
            pools.availabilityChanged(robot);
        }
    }
}
