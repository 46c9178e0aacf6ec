package dev.sortie.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Postgres;
import org.junit.jupiter.api.Test;

class PostgresStoreTest extends StoreContract {
    private final String url = Postgres.shared().newDatabase() + "&reWriteBatchedInserts=true";

    @Override
    Database open() {
        return Rows.postgres(url, false);
    }

    @Override
    String plan(Clause query) {
        return database.read().texts("explain " + query.sql(), query.values()).toString();
    }

    @Test
    void aCheckpointFindsItsMissionByThePrimaryKey() {
        assertThat(database.read()
                        .texts("explain update missions set checkpoint = '' " + NetChanges.IF_UNFINISHED, "m")
                        .toString())
                .contains("missions_pkey");
    }
}
