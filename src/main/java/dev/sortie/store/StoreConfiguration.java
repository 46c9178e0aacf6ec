package dev.sortie.store;

import java.nio.file.Path;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties({StoreSettings.class, PostgresSettings.class})
class StoreConfiguration {
    @Bean
    Database database(StoreSettings settings, PostgresSettings postgres, Environment environment) {
        if (postgres.url().isBlank()) {
            return SqliteDatabase.open(Path.of(settings.dataDir()));
        }
        boolean clustered = !environment.getProperty("sortie.cluster.port", "").isBlank();
        return PostgresDatabase.open(postgres, clustered);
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
