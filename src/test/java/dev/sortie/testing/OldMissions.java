package dev.sortie.testing;

import dev.sortie.store.Ids;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Random;
import org.flywaydb.core.Flyway;

/**
 * A store of either kind with the tables of release 0.1.0, and a month of ended missions in that release's form. Mission
 * {@code n} is named "Order n to ward ...", runs the tree {@code job-(n % 20)} on {@code amr-(n % 200)}, and has failed if
 * {@code n % 13} is 0.
 */
public final class OldMissions {
    public static final Duration SPAN = Duration.ofDays(28);

    private static final String SUMMARY = """
            {"id":"%s","name":"Order %d to ward %d",%s"robot":"%s","state":"%s","waitingFor":null,"error":%s,\
            "tickPeriodMs":10,"priority":0,"preempt":false,"timeoutMs":null,"libraryTree":{"name":"job-%d","version":1},\
            "createdBy":"operator","createdAt":"%s","startedAt":"%s","endedAt":"%s","finalEventId":2}""";
    private static final String ERROR = """
            {"kind":"FAILURE","message":"The tree returned FAILURE: Pick::%1$d (tree.xml:1) failed","node":"Pick::%1$d"}""";

    /** Searches never read a checkpoint, but its size spreads the rows as in a real store. */
    private static final String CHECKPOINT = " ".repeat(900);

    private OldMissions() {}

    /** With {@code labelled}, each also has the labels {@code order:A-n} and {@code site:s(n % 5)}, which 0.1.0 had not. */
    public static void write(String url, int count, Instant now, boolean labelled) throws SQLException {
        Flyway.configure()
                .dataSource(url, null, null)
                .placeholders(Map.of("name", url.startsWith("jdbc:sqlite") ? "text" : "text collate \"C\""))
                .target("2")
                .load()
                .migrate();
        Random random = new Random(1);
        Ids ids = new Ids(random);
        try (Connection connection = DriverManager.getConnection(url);
                PreparedStatement insert =
                        connection.prepareStatement("insert into missions values (?, 0, ?, ?, ?, 'none', ?, ?)")) {
            connection.setAutoCommit(false);
            for (int n = 0; n < count; n++) {
                Instant created = createdAt(n, count, now);
                // One in a thousand takes up to a day.
                Instant ended = created.plusMillis(1000 + random.nextInt(n % 1000 == 0 ? 86_000_000 : 600_000));
                String id = ids.next(0, created.toEpochMilli());
                String robot = "amr-" + n % 200;
                boolean failed = n % 13 == 0;
                String state = failed ? "FAILED" : "SUCCEEDED";
                String labels = labelled ? "\"labels\":{\"order\":\"A-" + n + "\",\"site\":\"s" + n % 5 + "\"}," : "";
                String error = failed ? ERROR.formatted(n % 7) : "null";
                insert.setString(1, id);
                insert.setString(2, robot);
                insert.setString(3, state);
                insert.setLong(4, ended.toEpochMilli());
                insert.setString(
                        5,
                        SUMMARY.formatted(id, n, n % 40, labels, robot, state, error, n % 20, created, created, ended));
                insert.setString(6, CHECKPOINT);
                insert.addBatch();
                if (n % 5000 == 4999 || n == count - 1) {
                    insert.executeBatch();
                    connection.commit();
                }
            }
        }
    }

    public static Instant createdAt(int n, int count, Instant now) {
        return Instant.ofEpochMilli(now.toEpochMilli() - SPAN.toMillis() * (count - n) / count);
    }
}
