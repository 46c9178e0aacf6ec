package dev.sortie;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import java.io.File;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Instant;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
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

    private static String[] packages(String names) {
        return Stream.of(names.split(" "))
                .map(name -> "dev.sortie." + name + "..")
                .toArray(String[]::new);
    }

    @ParameterizedTest
    @CsvSource({
        "script, script",
        "tree, tree script",
        "engine, engine tree script",
        "simulation, simulation engine tree script",
        "executor, executor",
        "robot, robot executor script",
        "store, store",
        "mission, mission executor engine tree script robot store"
    })
    void aPackageUsesOnlyWhatLiesBelowIt(String name, String allowed) {
        noClasses()
                .that()
                .resideInAnyPackage(packages(name))
                .should()
                .dependOnClassesThat(JavaClass.Predicates.resideInAPackage("dev.sortie..")
                        .and(JavaClass.Predicates.resideOutsideOfPackages(packages(allowed))))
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

    @Test
    void theCoreKnowsNoFrameworkNetworkOrDatabase() {
        noClasses()
                .that()
                .resideInAnyPackage(packages("script tree engine simulation executor mission"))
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

    @Test
    void aLoopNeverWaits() {
        noClasses()
                .that()
                .resideInAPackage("dev.sortie.executor")
                .or()
                .resideInAPackage("dev.sortie.robot")
                .should()
                .callMethod(CompletableFuture.class, "join")
                .orShould()
                .callMethod(CompletableFuture.class, "get")
                .orShould()
                .callMethod(Thread.class, "sleep", long.class)
                .check(MAIN);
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
