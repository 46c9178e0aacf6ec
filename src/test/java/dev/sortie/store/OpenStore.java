package dev.sortie.store;

import java.nio.file.Path;

/** A real store without a service, for tests outside this package. */
public final class OpenStore implements AutoCloseable {
    private final Database database;
    private final MissionStore store;

    private OpenStore(Database database) {
        this.database = database;
        store = Rows.missionStore(database);
    }

    public static OpenStore sqlite(Path folder) {
        return new OpenStore(SqliteDatabase.open(folder));
    }

    public static OpenStore postgres(String url) {
        return new OpenStore(Rows.postgres(url, false));
    }

    public MissionStore store() {
        return store;
    }

    /** The one number that a statement gives. */
    public long number(String sql) {
        return database.read().number(sql);
    }

    public void execute(String sql) {
        database.read().script(sql);
    }

    @Override
    public void close() {
        database.close();
    }
}
