package dev.sortie;

import dev.sortie.cli.Cli;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;

/** Starts the service. */
@SpringBootApplication(proxyBeanMethods = false)
@ConfigurationPropertiesScan
public final class Sortie {
    private Sortie() {}

    public static void main(String[] args) {
        Cli.exitIfNamed(args);
        SpringApplication.run(Sortie.class, args);
    }
}
