package dev.sortie.store;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.springframework.jdbc.core.RowMapper;

/** Reads {@link Document}s, and gathers a transaction's changes to them. */
final class DocumentTable {
    private static final String SELECT = "select shard, kind, id, body from documents ";
    private static final RowMapper<Document> DOCUMENT =
            (row, n) -> new Document(row.getInt(1), row.getString(2), row.getString(3), row.getString(4));

    private final Map<String, Document> changed = new TreeMap<>();

    static List<Document> ofShard(Sql sql, int shard) {
        return sql.list(SELECT + "where shard = ?", DOCUMENT, shard);
    }

    static List<Document> ofKind(Sql sql, String kind) {
        return sql.list(SELECT + "where kind = ?", DOCUMENT, kind);
    }

    static boolean has(Sql sql, Document document) {
        return sql.number("select count(*) from documents where kind = ? and id = ?", document.kind(), document.id())
                > 0;
    }

    void put(Document document) {
        changed.put(document.kind() + " " + document.id(), document);
    }

    void write(Sql sql) {
        Map<Boolean, List<Document>> removed =
                changed.values().stream().collect(Collectors.partitioningBy(document -> document.body() == null));
        sql.batch(
                "delete from documents where kind = ? and id = ?",
                requireNonNull(removed.get(true)),
                document -> Sql.row(document.kind(), document.id()));
        sql.batch(
                "insert into documents (kind, id, shard, body) values (?, ?, ?, ?) on conflict (kind, id) do update set body = excluded.body",
                requireNonNull(removed.get(false)),
                document -> Sql.row(document.kind(), document.id(), document.shard(), document.body()));
    }
}
