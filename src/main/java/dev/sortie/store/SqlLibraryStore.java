package dev.sortie.store;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;

final class SqlLibraryStore implements LibraryStore {
    private static final String SELECT = "select name, version, sources, created_at, created_by from trees ";
    private static final RowMapper<Version> VERSION = (row, n) ->
            new Version(row.getString(1), row.getInt(2), row.getString(3), row.getLong(4), row.getString(5));

    private final Database database;

    SqlLibraryStore(Database database) {
        this.database = database;
    }

    @Override
    public Version put(String name, String sources, long wallMillis, String by) {
        return database.write(sql -> {
            revise(sql, 0);
            Version latest = sql.first(SELECT + "where name = ? order by version desc limit 1", VERSION, name);
            if (latest != null && latest.sources().equals(sources)) {
                return latest;
            }
            int version = latest == null ? 1 : latest.version() + 1;
            sql.update(
                    "insert into trees (name, version, sources, created_at, created_by) values (?, ?, ?, ?, ?)",
                    name,
                    version,
                    sources,
                    wallMillis,
                    by);
            revise(sql, 1);
            return new Version(name, version, sources, wallMillis, by);
        });
    }

    @Override
    public boolean delete(String name) {
        return database.write(sql -> {
            revise(sql, 0);
            boolean found = sql.update("delete from trees where name = ?", name) > 0;
            if (found) {
                revise(sql, 1);
            }
            return found;
        });
    }

    /** Locks the revision's row, even when adding 0, which puts all writers of the library in a line. */
    private static void revise(Sql sql, int by) {
        sql.update("update counters set value = value + ? where name = 'library'", by);
    }

    @Override
    public List<Version> latest() {
        return database.read()
                .list(
                        SELECT
                                + "where (name, version) in (select name, max(version) from trees group by name) order by name",
                        VERSION);
    }

    @Override
    public @Nullable Version find(String name, int version) {
        return database.read().first(SELECT + "where name = ? and version = ?", VERSION, name, version);
    }

    @Override
    public long length(String name, int version) {
        return database.read()
                .number(
                        "select coalesce(max(octet_length(sources)), 0) from trees where name = ? and version = ?",
                        name,
                        version);
    }

    @Override
    public long revision() {
        return database.read().number("select value from counters where name = 'library'");
    }

    @Override
    public boolean isShared() {
        return database.isShared();
    }
}
