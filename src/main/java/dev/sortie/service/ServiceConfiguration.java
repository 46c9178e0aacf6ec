package dev.sortie.service;

import static java.util.Objects.requireNonNull;

import dev.sortie.common.Refusal;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.NodeTypes;
import dev.sortie.engine.Programs;
import dev.sortie.engine.nodes.BuiltInNodes;
import dev.sortie.library.LibraryFolder;
import dev.sortie.library.TreeLibrary;
import dev.sortie.metrics.LoopMetrics;
import dev.sortie.mission.Adapters;
import dev.sortie.mission.Admission;
import dev.sortie.mission.Archive;
import dev.sortie.mission.Fleet;
import dev.sortie.mission.FleetFeed;
import dev.sortie.mission.Journal;
import dev.sortie.mission.LocalFleet;
import dev.sortie.mission.Observer;
import dev.sortie.mission.Recipes;
import dev.sortie.mission.Services;
import dev.sortie.mission.Shards;
import dev.sortie.plugin.Plugins;
import dev.sortie.robot.RobotAdapter;
import dev.sortie.robot.RobotSpec;
import dev.sortie.robot.session.RobotTimeouts;
import dev.sortie.script.Values;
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
    /** The share of the heap that missions may fill. The rest is for requests, caches and the collector. */
    private static final double HEAP_FOR_MISSIONS = 0.5;

    @Bean
    Threads threads(SortieSettings settings) {
        return new Threads(settings.loopCount());
    }

    @Bean
    Programs programs(SortieSettings settings, ObjectProvider<NodeType> beans, ApplicationContext context) {
        return new Programs(new NodeTypes(
                Stream.concat(BuiltInNodes.all().stream(), extensions(NodeType.class, beans, context))
                        .toList(),
                Values.ofSettings(settings.constants())));
    }

    @Bean
    Journal journal(MissionStore store, Threads threads, Observer observer) {
        return new Journal(store, threads.time, threads.journal, threads.journalAfterPause, observer);
    }

    @Bean
    Services services(
            SortieSettings settings,
            Threads threads,
            MissionStore store,
            Journal journal,
            Programs programs,
            Observer observer,
            ObjectProvider<RobotAdapter> beans,
            ApplicationContext context) {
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
        return new Services(
                threads.time,
                store,
                journal,
                programs,
                new Recipes(programs, store),
                adapters,
                robots,
                new RobotTimeouts(
                        settings.linkTimeout().toMillis(),
                        settings.cancelTimeout().toMillis()),
                new Admission(settings.maxMissions(), (long)
                        ((double) Runtime.getRuntime().maxMemory() * HEAP_FOR_MISSIONS)),
                observer,
                new Random(),
                threads.compiler,
                threads.renderer,
                threads.reader);
    }

    @Bean
    Shards shards(Services services, Threads threads) {
        return new Shards(services, threads.loops);
    }

    @Bean
    Placement allShards(Shards shards) {
        return new AllShards(shards);
    }

    @Bean
    LocalFleet localFleet(Services services, Shards shards) {
        return new LocalFleet(services, shards);
    }

    @Bean
    Archive archive(Services services) {
        return new Archive(services.store(), services.recipes());
    }

    @Bean
    FleetFeed fleetFeed(Services services, Fleet fleet, Archive archive) {
        return new FleetFeed(services, fleet, archive);
    }

    @Bean
    TreeLibrary treeLibrary(SortieSettings settings, LibraryStore store, Programs programs) throws IOException {
        TreeLibrary library = new TreeLibrary(store, programs, Clock.systemUTC(), store.isShared());
        for (String folder : settings.libraryDirs()) {
            LibraryFolder.load(Path.of(folder), library);
        }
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
