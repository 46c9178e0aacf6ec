package dev.sortie.store;

import dev.sortie.testing.Postgres;

class PostgresStoreTest extends StoreContract {
    private final String url = Postgres.shared().newDatabase() + "&reWriteBatchedInserts=true";

    @Override
    Database open() {
        return Rows.postgres(url, false);
    }

    @Override
    String plan(Listing listing) {
        return database.read()
                .texts("explain " + listing.sql(), listing.arguments().toArray())
                .toString();
    }
}
