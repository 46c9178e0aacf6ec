package dev.sortie.store;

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
import org.springframework.jdbc.core.RowMapper;

/** Runs statements, binding their arguments so that both databases take them alike. */
final class Sql {
    private final JdbcTemplate jdbc;

    Sql(DataSource source) {
        jdbc = new JdbcTemplate(source);
    }

    /** {@code count} copies of {@code part}, with commas between. */
    static String repeat(String part, int count) {
        return String.join(", ", Collections.nCopies(count, part));
    }

    <T> List<T> list(String sql, RowMapper<T> mapper, @Nullable Object... arguments) {
        return jdbc.query(sql, (PreparedStatementSetter) statement -> bind(statement, arguments), mapper);
    }

    <T> @Nullable T first(String sql, RowMapper<T> mapper, @Nullable Object... arguments) {
        List<T> rows = list(sql, mapper, arguments);
        return rows.isEmpty() ? null : rows.get(0);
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
            // PostgreSQL has no NUL in text: one in a request must not look like a failing store.
            statement.setObject(
                    i + 1, arguments[i] instanceof String text ? text.replace('\0', '\uFFFD') : arguments[i]);
        }
    }
}
