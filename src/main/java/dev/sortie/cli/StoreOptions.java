package dev.sortie.cli;

import dev.sortie.store.Backups;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.config.ConfigDataEnvironmentPostProcessor;
import org.springframework.boot.context.config.ConfigDataException;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import picocli.CommandLine;

/** Finds the store as the service does: by variables, and by application.yaml in the working folder. */
final class StoreOptions {
    /** The driver quotes a URL that it cannot read, password and all. */
    private static final Logger DRIVER_LOG = Logger.getLogger("org.postgresql");

    @CommandLine.Option(
            names = {"--data-dir", "--sortie.data-dir"},
            paramLabel = "DIR",
            description = "The folder of the SQLite store. Default: as in the service's settings.")
    @Nullable
    String dataDir;

    @CommandLine.Option(
            names = "--spring.datasource.url",
            paramLabel = "URL",
            description = "The PostgreSQL database. Default: as in the service's settings.")
    @Nullable
    String databaseUrl;

    void use(Consumer<Backups> work) {
        LoggingSystem logging = LoggingSystem.get(getClass().getClassLoader());
        logging.setLogLevel(null, LogLevel.ERROR);
        logging.setLogLevel("dev.sortie", LogLevel.WARN);
        DRIVER_LOG.setLevel(Level.OFF);
        Map<String, Object> given = new HashMap<>();
        if (dataDir != null) {
            given.put("sortie.data-dir", dataDir);
        }
        if (databaseUrl != null) {
            given.put("spring.datasource.url", databaseUrl);
        }
        StandardEnvironment settings = new StandardEnvironment();
        settings.getPropertySources().addFirst(new MapPropertySource("options", given));
        try {
            ConfigDataEnvironmentPostProcessor.applyTo(settings);
            work.accept(new Backups(Binder.get(settings)));
        } catch (FailureAnalyzedException e) {
            throw new UnusableInput(
                    String.valueOf(e.getMessage()),
                    Objects.toString(e.analysis().getAction(), ""));
        } catch (BindException | ConfigDataException e) {
            throw new UnusableInput("The settings cannot be used: "
                    + NestedExceptionUtils.getMostSpecificCause(e).getMessage());
        }
    }
}
