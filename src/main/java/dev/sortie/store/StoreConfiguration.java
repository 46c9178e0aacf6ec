package dev.sortie.store;

import java.nio.file.Path;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties({StoreSettings.class, PostgresSettings.class, EncryptionSettings.class})
class StoreConfiguration {
    @Bean
    Database database(StoreSettings settings, PostgresSettings postgres, Environment environment) {
        boolean clustered = !environment.getProperty("sortie.cluster.port", "").isBlank();
        if (!postgres.url().isBlank()) {
            return searchable(PostgresDatabase.open(postgres, clustered));
        }
        if (clustered) {
            throw new FailureAnalyzedException(
                    "sortie.cluster.port is set, but replicas can only share a PostgreSQL database.",
                    "Give every replica the same spring.datasource.url, or leave out sortie.cluster.* to run alone.");
        }
        return searchable(SqliteDatabase.open(Path.of(settings.dataDir())));
    }

    /** Before anything else changes a mission. */
    private static Database searchable(Database database) {
        try {
            MissionIndex.backfill(database);
            return database;
        } catch (RuntimeException e) {
            database.close();
            throw e;
        }
    }

    @Bean
    MissionSearch missionSearch(Database database) {
        return new MissionSearch(database);
    }

    @Bean
    ReplicaStore replicaStore(Database database) {
        return new ReplicaStore(database);
    }

    @Bean
    Encryption encryption(
            Database database, EncryptionSettings keys, StoreSettings settings, PostgresSettings postgres) {
        Encryption encryption = Encryption.of(keys, Path.of(settings.dataDir()));
        SecretMigration.run(
                database,
                encryption,
                postgres.url().isBlank() ? SqliteDatabase::compact : sql -> sql.script("vacuum full robots, secrets"));
        return encryption;
    }

    @Bean
    ClusterSecrets clusterSecrets(Database database, Encryption encryption) {
        return new ClusterSecrets(database, encryption);
    }

    @Bean
    MissionStore missionStore(Database database, Encryption encryption) {
        return new SqlMissionStore(database, encryption);
    }

    @Bean
    LibraryStore libraryStore(Database database) {
        return new SqlLibraryStore(database);
    }

    @Bean
    LayoutStore layoutStore(Database database) {
        return new LayoutStore(database);
    }

    @Bean(initMethod = "start")
    Retention retention(Database database, StoreSettings settings) {
        return new Retention(database, settings.retention());
    }
}
