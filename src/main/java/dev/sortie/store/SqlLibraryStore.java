package dev.sortie.store;

import dev.sortie.common.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;

final class SqlLibraryStore implements LibraryStore {
    private static final String SELECT = "select name, version, sources, created_at, created_by from trees ";
    private static final RowMapper<Version> VERSION = (row, n) ->
            new Version(row.getString(1), row.getInt(2), row.getString(3), row.getLong(4), row.getString(5));
    private static final RowMapper<Stamp> STAMP =
            (row, n) -> new Stamp(row.getInt(1), row.getLong(2), row.getString(3));

    private final Database database;

    SqlLibraryStore(Database database) {
        this.database = database;
    }

    @Override
    public Version put(String name, String sources, long wallMillis, String by) {
        return database.write(sql -> {
            lock(sql);
            return put(sql, name, sources, wallMillis, by);
        });
    }

    @Override
    public void putFile(String name, String sources, long wallMillis) {
        String hash = Json.hash(sources);
        database.write(sql -> {
            lock(sql);
            if (!hash.equals(fileHash(sql, name))) {
                put(sql, name, sources, wallMillis, FOLDER);
            }
            return sql.update("update tree_names set file_hash = ? where name = ?", hash, name);
        });
    }

    /** Release 0.1.0 kept no hashes, but its versions tell what the file last was. */
    private static @Nullable String fileHash(Sql sql, String name) {
        List<String> kept =
                sql.texts("select file_hash from tree_names where name = ? and file_hash is not null", name);
        if (!kept.isEmpty()) {
            return kept.get(0);
        }
        Version last = sql.first(
                SELECT + "where name = ? and created_by = ? order by version desc limit 1", VERSION, name, FOLDER);
        return last == null ? null : Json.hash(last.sources());
    }

    private static Version put(Sql sql, String name, String sources, long wallMillis, String by) {
        Version latest = sql.first(SELECT + "where name = ? order by version desc limit 1", VERSION, name);
        if (latest != null && latest.sources().equals(sources)) {
            return latest;
        }
        int version = (int) sql.number("""
                insert into tree_names (name, last_version) values (?, 1)
                on conflict (name) do update set last_version = tree_names.last_version + 1 returning last_version
                """, name);
        sql.update(
                "insert into trees (name, version, sources, created_at, created_by) values (?, ?, ?, ?, ?)",
                name,
                version,
                sources,
                wallMillis,
                by);
        raiseRevision(sql);
        return new Version(name, version, sources, wallMillis, by);
    }

    @Override
    public boolean delete(String name, @Nullable Integer version) {
        return database.write(sql -> {
            lock(sql);
            boolean found = (version == null
                            ? sql.update("delete from trees where name = ?", name)
                            : sql.update("delete from trees where name = ? and version = ?", name, version))
                    > 0;
            if (found) {
                raiseRevision(sql);
            }
            return found;
        });
    }

    /** Writing the revision's row locks it, so that the library has one writer at a time. */
    private static void lock(Sql sql) {
        sql.update("update counters set value = value where name = 'library'");
    }

    private static void raiseRevision(Sql sql) {
        sql.update("update counters set value = value + 1 where name = 'library'");
    }

    @Override
    public Map<String, Stamp> latest() {
        return database
                .read()
                .list(
                        "select version, created_at, created_by, name from trees where (name, version) in (select name, max(version) from trees group by name)",
                        (row, n) -> Map.entry(row.getString(4), STAMP.mapRow(row, n)))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    @Override
    public @Nullable Version find(String name, int version) {
        return database.read().first(SELECT + "where name = ? and version = ?", VERSION, name, version);
    }

    @Override
    public List<Stamp> versions(String name, int limit) {
        return database.read()
                .list(
                        "select version, created_at, created_by from trees where name = ? order by version desc limit ?",
                        STAMP,
                        name,
                        limit);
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
