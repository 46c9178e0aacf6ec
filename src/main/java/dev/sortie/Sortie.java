package dev.sortie;

import dev.sortie.cli.Cli;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;
import org.springframework.context.annotation.DependsOn;

/** Starts the service, and first of all its missions. Only the packages that have beans are scanned, which saves time. */
@SpringBootApplication(proxyBeanMethods = false, scanBasePackages = Sortie.PACKAGES)
@ConfigurationPropertiesScan(Sortie.PACKAGES)
@DependsOn("fleetHealthIndicator")
public final class Sortie {
    static final String PACKAGES =
            "dev.sortie.{name:adapter|api|cluster|gateway|layout|metrics|service|simrobot|store}";

    private Sortie() {}

    public static void main(String[] args) {
        Cli.exitIfNamed(args);
        SpringApplication.run(Sortie.class, args);
    }
}
