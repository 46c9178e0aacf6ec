package dev.sortie.store;

import dev.sortie.testing.Postgres;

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
}
