package dev.sortie.store;

import dev.sortie.common.Refusal;
import dev.sortie.common.Unicode;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.PreparedStatementCallback;
import org.springframework.jdbc.core.PreparedStatementSetter;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.RowMapper;

/** Runs statements, binding their arguments so that both databases take them alike. */
final class Sql {
    private static final int ROWS_PER_FETCH = 10_000;

    private final JdbcTemplate jdbc;
    private final Runnable check;

    Sql(DataSource source) {
        this(source, () -> {});
    }

    /** {@code check} runs before each query and now and then during a long one. It stops them by throwing. */
    Sql(DataSource source, Runnable check) {
        jdbc = new JdbcTemplate(source);
        this.check = check;
    }

    /** {@code count} copies of {@code part}, with commas between. */
    static String repeat(String part, int count) {
        return String.join(", ", Collections.nCopies(count, part));
    }

    <T> List<T> list(String sql, RowMapper<T> mapper, @Nullable Object... arguments) {
        check.run();
        return jdbc.query(sql, sought(sql, arguments), mapper);
    }

    /** For more rows than should be in memory at once. */
    void each(String sql, RowCallbackHandler handler, @Nullable Object... arguments) {
        check.run();
        int[] rows = {0};
        jdbc.query(
                sql,
                (PreparedStatementSetter) statement -> {
                    statement.setFetchSize(ROWS_PER_FETCH);
                    sought(sql, arguments).setValues(statement);
                },
                (RowCallbackHandler) row -> {
                    if (++rows[0] % ROWS_PER_FETCH == 0) {
                        check.run();
                    }
                    handler.processRow(row);
                });
    }

    private static PreparedStatementSetter sought(String sql, @Nullable Object[] arguments) {
        // No row holds a text that cannot be stored, so a search for one is a search for null, which matches nothing.
        @Nullable Object[] sought = arguments.clone();
        for (int i = 0; i < sought.length; i++) {
            if (sought[i] instanceof String text && sql.startsWith("select") && !isStorable(text)) {
                sought[i] = null;
            }
        }
        return statement -> bind(statement, sought);
    }

    <T> @Nullable T first(String sql, RowMapper<T> mapper, @Nullable Object... arguments) {
        List<T> rows = list(sql, mapper, arguments);
        return rows.isEmpty() ? null : rows.get(0);
    }

    @Nullable
    String text(String sql, @Nullable Object... arguments) {
        return first(sql, (row, n) -> row.getString(1), arguments);
    }

    List<String> texts(String sql, @Nullable Object... arguments) {
        return list(sql, (row, n) -> row.getString(1), arguments);
    }

    long number(String sql, @Nullable Object... arguments) {
        return list(sql, (row, n) -> row.getLong(1), arguments).get(0);
    }

    int update(String sql, @Nullable Object... arguments) {
        return jdbc.update(sql, statement -> bind(statement, arguments));
    }

    /** Runs statements that take no arguments, all on one connection. */
    void script(String sql) {
        jdbc.update(sql);
    }

    /** Runs the statement once for each item in one exchange, and gives the number of rows that each changed. */
    <T> int[] batch(String sql, Collection<T> items, Function<T, @Nullable Object[]> arguments) {
        if (items.isEmpty()) {
            return new int[0];
        }
        PreparedStatementCallback<int[]> run = statement -> {
            for (T item : items) {
                bind(statement, arguments.apply(item));
                statement.addBatch();
            }
            return statement.executeBatch();
        };
        return jdbc.execute(sql, run);
    }

    static @Nullable Object[] row(@Nullable Object... arguments) {
        return arguments;
    }

    private static void bind(PreparedStatement statement, @Nullable Object[] arguments) throws SQLException {
        for (int i = 0; i < arguments.length; i++) {
            if (arguments[i] instanceof String text && !isStorable(text)) {
                // The text is not quoted, as it may be a secret.
                throw Refusal.invalid("A name has a NUL or half of a surrogate pair in it, which cannot be stored.");
            }
            statement.setObject(i + 1, arguments[i]);
        }
    }

    /** PostgreSQL has no NUL in text, and both drivers turn a lone surrogate into a question mark. JSON escapes both. */
    private static boolean isStorable(String text) {
        return text.indexOf('\0') < 0 && Unicode.loneSurrogate(text, 0) < 0;
    }
}
