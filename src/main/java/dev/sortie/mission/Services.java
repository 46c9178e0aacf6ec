package dev.sortie.mission;

import dev.sortie.engine.Programs;
import dev.sortie.executor.Time;
import dev.sortie.robot.RobotSpec;
import dev.sortie.robot.session.RobotTimeouts;
import dev.sortie.store.MissionStore;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.random.RandomGenerator;

/**
 * What the missions of a process share.
 *
 * @param configuredRobots these are not stored, and take the place of stored ones with the same ids
 * @param random safe for several threads
 * @param compiler for loading trees
 * @param renderer for turning what a loop hands out into views and JSON
 * @param reader for calls that wait for the store
 */
public record Services(
        Time time,
        MissionStore store,
        Journal journal,
        Programs programs,
        Recipes recipes,
        Adapters adapters,
        List<RobotSpec> configuredRobots,
        RobotTimeouts timeouts,
        Admission admission,
        Observer observer,
        RandomGenerator random,
        Executor compiler,
        Executor renderer,
        Executor reader) {}
