package dev.sortie.store;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The texts of layouts. Every method blocks, and throws a runtime exception if the store fails. */
public final class LayoutStore {
    /** All that is stored of a layout but its text, of which {@code hash} and {@code bytes} tell. */
    public record Heading(String name, String hash, long bytes, long storedAt, String storedBy) {}

    private final Database database;

    LayoutStore(Database database) {
        this.database = database;
    }

    public List<Heading> list() {
        return database.read()
                .list(
                        "select name, hash, bytes, stored_at, stored_by from layouts order by name",
                        (row, n) -> new Heading(
                                row.getString(1), row.getString(2), row.getLong(3), row.getLong(4), row.getString(5)));
    }

    /** Null if the layout has been replaced or deleted since the heading was read. */
    public @Nullable String text(Heading heading) {
        return database.read()
                .first(
                        "select body from layouts where name = ? and hash = ?",
                        (row, n) -> row.getString(1),
                        heading.name(),
                        heading.hash());
    }

    public void put(Heading heading, String text) {
        database.write(sql -> sql.update(
                "insert into layouts (name, hash, bytes, stored_at, stored_by, body) values (?, ?, ?, ?, ?, ?)"
                        + " on conflict (name) do update set hash = excluded.hash, bytes = excluded.bytes,"
                        + " stored_at = excluded.stored_at, stored_by = excluded.stored_by, body = excluded.body",
                heading.name(),
                heading.hash(),
                heading.bytes(),
                heading.storedAt(),
                heading.storedBy(),
                text));
    }

    public void delete(String name) {
        database.write(sql -> sql.update("delete from layouts where name = ?", name));
    }
}
