package dev.sortie.service;

import static java.util.Objects.requireNonNull;

import dev.sortie.archive.Archive;
import dev.sortie.archive.Recipes;
import dev.sortie.archive.ShardLoader;
import dev.sortie.common.Refusal;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.NodeTypes;
import dev.sortie.engine.Programs;
import dev.sortie.engine.nodes.BuiltInNodes;
import dev.sortie.executor.Pools;
import dev.sortie.fleet.Fleet;
import dev.sortie.fleet.FleetFeed;
import dev.sortie.fleet.LocalFleet;
import dev.sortie.gateway.ServiceDirectory;
import dev.sortie.history.History;
import dev.sortie.library.LibraryFolder;
import dev.sortie.library.TreeLibrary;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.memory.Pace;
import dev.sortie.memory.Workers;
import dev.sortie.metrics.LoopMetrics;
import dev.sortie.mission.LoopContext;
import dev.sortie.mission.MissionObserver;
import dev.sortie.plugin.Plugins;
import dev.sortie.robot.RobotAdapter;
import dev.sortie.robot.RobotSpec;
import dev.sortie.robot.session.RobotTimeouts;
import dev.sortie.script.Values;
import dev.sortie.shard.Adapters;
import dev.sortie.shard.Admission;
import dev.sortie.shard.RobotSetup;
import dev.sortie.shard.Shards;
import dev.sortie.simulation.Simulator;
import dev.sortie.store.CommitPace;
import dev.sortie.store.Journal;
import dev.sortie.store.LibraryStore;
import dev.sortie.store.MissionStore;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class ServiceConfiguration {
    /** One for every four cores. */
    private static final int HEAVY_TASKS = Math.max(1, Runtime.getRuntime().availableProcessors() / 4);

    private static final long HEAP_FOR_A_HEAVY_RECOVERY = 512L << 20;

    @Bean
    MemoryBudget memoryBudget() {
        return MemoryBudget.ofProcess();
    }

    @Bean
    Pace pace(Threads threads) {
        return new Pace(threads::ticks);
    }

    @Bean
    Workers workers(MemoryBudget budget, Pace pace) {
        return new Workers(budget, HEAVY_TASKS, pace);
    }

    @Bean
    Threads threads(SortieSettings settings) {
        return new Threads(settings.loopCount(), HEAVY_TASKS);
    }

    @Bean
    Programs programs(SortieSettings settings, ObjectProvider<NodeType> beans, ApplicationContext context) {
        return new Programs(new NodeTypes(
                Stream.concat(BuiltInNodes.all().stream(), extensions(NodeType.class, beans, context))
                        .toList(),
                Values.ofSettings(settings.constants())));
    }

    @Bean
    Pools pools(Threads threads, Workers workers) {
        return new Pools(
                workers.patient(threads.compiler),
                workers.impatient(threads.renderer),
                workers.patient(threads.reader));
    }

    @Bean
    Journal journal(MissionStore store, Threads threads, Journal.Listener listener) {
        return new Journal(
                store, threads.time, threads.journal, threads.journalAfterPause, new CommitPace.Gathering(), listener);
    }

    @Bean
    Recipes recipes(Programs programs, MissionStore store, ServiceDirectory services) {
        return new Recipes(programs, store, services.names());
    }

    @Bean
    RobotSetup robotSetup(SortieSettings settings, ObjectProvider<RobotAdapter> beans, ApplicationContext context) {
        Adapters adapters =
                new Adapters(extensions(RobotAdapter.class, beans, context).toList());
        List<RobotSpec> robots = settings.configuredRobots();
        for (RobotSpec robot : robots) {
            try {
                adapters.check(robot);
            } catch (Refusal e) {
                throw new IllegalArgumentException("sortie.robots." + robot.id() + ": " + e.getMessage(), e);
            }
        }
        return new RobotSetup(adapters, robots, new Random(), settings.holdPolicy());
    }

    @Bean
    Admission admission(SortieSettings settings, MemoryBudget budget) {
        return new Admission(settings.maxMissions(), budget);
    }

    @Bean
    ShardLoader shardLoader(MissionStore store, Recipes recipes, Threads threads, Workers workers) {
        int heavyAtOnce = (int) Math.max(1, Runtime.getRuntime().maxMemory() / HEAP_FOR_A_HEAVY_RECOVERY);
        return new ShardLoader(store, recipes, threads.time, workers.mandatory(threads.reader, heavyAtOnce));
    }

    @Bean
    Shards shards(
            SortieSettings settings,
            Threads threads,
            Journal journal,
            MissionObserver observer,
            ShardLoader loader,
            RobotSetup robots,
            ServiceDirectory services,
            Admission admission) {
        RobotTimeouts timeouts = new RobotTimeouts(
                settings.linkTimeout().toMillis(), settings.cancelTimeout().toMillis());
        List<LoopContext> loops = threads.loops.stream()
                .map(loop -> new LoopContext(loop, journal, observer, timeouts, services))
                .toList();
        return new Shards(loops, loader, robots, admission);
    }

    @Bean
    Placement allShards(Shards shards) {
        return new AllShards(shards);
    }

    @Bean
    LocalFleet localFleet(
            Shards shards, Archive archive, Recipes recipes, RobotSetup robots, Journal journal, Pools pools) {
        return new LocalFleet(shards, archive, recipes, robots.adapters(), journal, pools, new Random());
    }

    @Bean
    Archive archive(MissionStore store, Recipes recipes) {
        return new Archive(store, recipes);
    }

    @Bean
    History history(MissionStore store, Recipes recipes) {
        return new History(store, recipes, Simulator.BUDGET);
    }

    @Bean
    FleetFeed fleetFeed(
            Fleet fleet, Archive archive, MissionStore store, Journal journal, Threads threads, Pools pools) {
        return new FleetFeed(fleet, archive, store, journal, threads.time, pools);
    }

    @Bean
    TreeLibrary treeLibrary(SortieSettings settings, LibraryStore store, Programs programs, MemoryBudget budget)
            throws IOException {
        TreeLibrary library = new TreeLibrary(store, programs, Clock.systemUTC(), store.isShared(), budget);
        LibraryFolder.load(settings.libraryDirs().stream().map(Path::of).toList(), library);
        return library;
    }

    @Bean
    LoopMetrics loopMetrics(Threads threads, PrometheusRegistry prometheus) {
        LoopMetrics metrics = new LoopMetrics(threads.loops);
        prometheus.register(metrics);
        return metrics;
    }

    private static <T> Stream<T> extensions(Class<T> type, ObjectProvider<T> beans, ApplicationContext context) {
        return Stream.concat(
                beans.orderedStream(), Plugins.services(type, requireNonNull(context.getClassLoader())).stream());
    }
}
