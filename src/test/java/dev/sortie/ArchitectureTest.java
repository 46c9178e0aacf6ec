package dev.sortie;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import dev.sortie.archive.Archive;
import dev.sortie.archive.Recipes;
import dev.sortie.executor.LoopThread;
import dev.sortie.store.MissionStore;
import java.io.File;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.web.bind.annotation.RestController;

/** Holds the arrows of docs/architecture.md. */
class ArchitectureTest {
    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.sortie");

    private static final Map<Class<?>, Set<String>> WAITS = Map.of(
            Future.class, Set.of("get", "join"),
            Thread.class, Set.of("sleep", "join"),
            TimeUnit.class, Set.of("sleep"),
            Object.class, Set.of("wait"),
            Lock.class, Set.of("lock", "lockInterruptibly"),
            LockSupport.class, Set.of("park", "parkNanos", "parkUntil"),
            CountDownLatch.class, Set.of("await"),
            Semaphore.class, Set.of("acquire", "acquireUninterruptibly"),
            BlockingQueue.class, Set.of("put", "take"));
    private static final List<Class<?>> READERS_OF_THE_DISK =
            List.of(MissionStore.class, Archive.class, Recipes.class, Files.class);

    private static String[] packages(String names) {
        return Stream.of(names.split(" "))
                .map(name -> "dev.sortie." + name + "..")
                .toArray(String[]::new);
    }

    @ParameterizedTest
    @CsvSource({
        "memory, memory",
        "script, script",
        "common, common script",
        "tree, tree script",
        "engine, engine tree script",
        "simulation, simulation mission.checkpoint model robot engine tree script common",
        "exploration, exploration simulation model engine tree script common",
        "executor, executor",
        "robot, robot executor script common",
        "layout, layout store tree script common",
        "adapter, adapter layout robot executor tree script common",
        "simrobot, simrobot adapter robot executor script",
        "robotcheck, robotcheck adapter robot",
        "request, request exploration simulation model tree script common",
        "plugin, plugin",
        "monitor, monitor engine",
        "treetest, treetest exploration history request simulation archive mission model engine tree script common",
        "gateway, gateway adapter robot executor engine script common",
        "schedule, schedule model store executor tree script common",
        "metrics, metrics dispatch claim resource rendezvous common schedule gateway fleet shard mission model robot store executor",
        "store, store executor common",
        "library, library store engine tree script common",
        "model, model robot engine tree script common",
        "claim, claim store executor engine script common",
        "resource, resource claim model store tree script common",
        "rendezvous, rendezvous claim store script common",
        "dispatch, dispatch mission model robot store executor engine tree script common",
        "mission, mission claim gateway model robot store executor engine script common",
        "archive, archive mission model robot store executor engine tree script common",
        "history, history simulation archive mission model robot store engine tree script common",
        "shard, shard dispatch claim resource rendezvous schedule gateway archive mission model robot store executor engine tree script common",
        "fleet, fleet dispatch claim resource schedule shard archive mission model robot store executor engine tree script common"
    })
    void aPackageUsesOnlyWhatLiesBelowIt(String name, String allowed) {
        noClasses()
                .that()
                .resideInAnyPackage(packages(name))
                .should()
                .dependOnClassesThat(JavaClass.Predicates.resideInAPackage("dev.sortie..")
                        .and(JavaClass.Predicates.resideOutsideOfPackages(packages(allowed + " memory"))))
                .check(MAIN);
    }

    @Test
    void packagesFormNoCycle() {
        SlicesRuleDefinition.slices()
                .matching("dev.sortie.(*)..")
                .should()
                .beFreeOfCycles()
                .check(MAIN);
    }

    /** The node library lists the nodes of its sub-packages, which build on its own. */
    @Test
    void subPackagesFormNoCycle() {
        SlicesRuleDefinition.slices()
                .matching("dev.sortie.(**)")
                .should()
                .beFreeOfCycles()
                .check(MAIN.that(JavaClass.Predicates.resideOutsideOfPackage("dev.sortie.engine.nodes.*")));
    }

    @Test
    void theInterfacesReachMissionsOnlyThroughTheFleet() {
        noClasses()
                .that()
                .resideInAnyPackage(packages("api cli"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packages("service shard mission robot.session"))
                .check(MAIN);
        noClasses()
                .that()
                .resideInAnyPackage(packages("cli"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packages("api"))
                .check(MAIN);
    }

    @Test
    void noTwoClassesShareAName() {
        assertThat(MAIN.stream()
                        .filter(type ->
                                type.isTopLevelClass() && !type.getSimpleName().equals("package-info"))
                        .map(JavaClass::getSimpleName))
                .doesNotHaveDuplicates();
    }

    @Test
    void theCoreKnowsNoFrameworkNetworkOrDatabase() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        packages(
                                "memory script common tree engine simulation executor model mission archive history shard fleet dispatch claim resource rendezvous"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.springframework..", "reactor..", "io.netty..", "io.grpc..", "java.net..", "java.sql..")
                .check(MAIN);
    }

    @Test
    void aTickIsAPureStep() {
        noClasses()
                .that()
                .resideInAnyPackage(packages("script engine"))
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Thread.class, Clock.class, Instant.class, Files.class, File.class, Random.class)
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .check(MAIN);
    }

    /** The calls in {@code fleet} run partly on a loop and partly on the pool that may read the store. */
    @Test
    void nothingOnALoopWaits() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        packages(
                                "executor common engine script robot model mission shard fleet dispatch claim resource rendezvous"))
                .should()
                .accessTargetWhere(describe("it waits", ArchitectureTest::waits))
                .check(MAIN);
        noClasses()
                .that()
                .resideInAnyPackage(packages("executor common engine script robot model mission shard"))
                .should()
                .accessTargetWhere(describe(
                        "it reads the disk",
                        access -> READERS_OF_THE_DISK.stream().anyMatch(access.getTargetOwner()::isAssignableTo)))
                .check(MAIN);
    }

    private static boolean waits(JavaAccess<?> access) {
        JavaClass owner = access.getTargetOwner();
        boolean idleLoop =
                access.getOriginOwner().isEquivalentTo(LoopThread.class) && owner.isEquivalentTo(LockSupport.class);
        return !idleLoop
                && WAITS.entrySet().stream()
                        .anyMatch(wait -> owner.isAssignableTo(wait.getKey())
                                && wait.getValue().contains(access.getName()));
    }

    @Test
    void onlyTheStoreKnowsSqlAndNobodyKnowsTheCluster() {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages("store cluster"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.sql..", "org.springframework.jdbc..")
                .check(MAIN);
        noClasses()
                .that()
                .resideOutsideOfPackages(packages("cluster"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.sortie.cluster..", "org.apache.pekko..")
                .check(MAIN);
    }

    @Test
    void controllersAreNotPublic() {
        classes()
                .that()
                .areAnnotatedWith(RestController.class)
                .should()
                .bePackagePrivate()
                .check(MAIN);
    }
}
