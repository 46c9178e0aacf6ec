package dev.sortie.store;

import java.nio.file.Path;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties({StoreSettings.class, PostgresSettings.class})
class StoreConfiguration {
    @Bean
    Database database(StoreSettings settings, PostgresSettings postgres, Environment environment) {
        boolean clustered = !environment.getProperty("sortie.cluster.port", "").isBlank();
        if (!postgres.url().isBlank()) {
            return PostgresDatabase.open(postgres, clustered);
        }
        if (clustered) {
            throw new FailureAnalyzedException(
                    "sortie.cluster.port is set, but replicas can only share a PostgreSQL database.",
                    "Give every replica the same spring.datasource.url, or leave out sortie.cluster.* to run alone.");
        }
        return SqliteDatabase.open(Path.of(settings.dataDir()));
    }

    @Bean
    ReplicaStore replicaStore(Database database) {
        return new ReplicaStore(database);
    }

    @Bean
    MissionStore missionStore(Database database) {
        return new SqlMissionStore(database);
    }

    @Bean
    LibraryStore libraryStore(Database database) {
        return new SqlLibraryStore(database);
    }

    @Bean(initMethod = "start")
    Retention retention(Database database, StoreSettings settings) {
        return new Retention(database, settings.retention());
    }
}
