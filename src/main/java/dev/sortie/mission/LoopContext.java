package dev.sortie.mission;

import dev.sortie.engine.Ticker;
import dev.sortie.engine.TreeDriver;
import dev.sortie.executor.Loop;
import dev.sortie.gateway.ServiceDirectory;
import dev.sortie.mission.checkpoint.SaveScheduler;
import dev.sortie.mission.checkpoint.SegmentSize;
import dev.sortie.mission.events.WatchBudget;
import dev.sortie.robot.session.RobotTimeouts;
import dev.sortie.store.Journal;
import java.time.Instant;

/** What the missions of one loop share. */
public record LoopContext(
        Loop loop,
        Journal journal,
        MissionObserver observer,
        RobotTimeouts timeouts,
        TreeDriver driver,
        SaveScheduler saves,
        WatchBudget watchBudget,
        ServiceDirectory services) {

    public LoopContext(
            Loop loop, Journal journal, MissionObserver observer, RobotTimeouts timeouts, ServiceDirectory services) {
        this(loop, journal, observer, timeouts, services, SegmentSize.DEFAULT);
    }

    public LoopContext(
            Loop loop,
            Journal journal,
            MissionObserver observer,
            RobotTimeouts timeouts,
            ServiceDirectory services,
            SegmentSize segmentSize) {
        this(
                loop,
                journal,
                observer,
                timeouts,
                new TreeDriver(Ticker.forMissions()),
                new SaveScheduler(loop, journal, segmentSize),
                new WatchBudget(),
                services);
    }

    public Instant wallTime() {
        return Instant.ofEpochMilli(wallMillis());
    }

    public long wallMillis() {
        return loop.time().wallMillis();
    }
}
