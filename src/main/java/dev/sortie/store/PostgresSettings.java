package dev.sortie.store;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The PostgreSQL database to use instead of SQLite, if {@code url} is set. */
@ConfigurationProperties("spring.datasource")
record PostgresSettings(
        @DefaultValue("") String url,
        @Nullable String username,
        @Nullable String password) {
    /** Leaves out the URL too, which may hold the password. */
    @Override
    public String toString() {
        return "PostgresSettings";
    }
}
