package dev.sortie.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sortie.common.Json;
import dev.sortie.robot.RobotSpec;
import dev.sortie.store.Ids;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;

/** An SQLite store as release 0.1.0 wrote it, with readable tokens. */
public final class OldStore {
    /** The token of a deleted robot, which lingers in free pages. */
    public static final String DELETED_TOKEN = "token-of-a-deleted-robot";

    private OldStore() {}

    /** Returns the connection that wrote it. While that is open, the robots are in the write-ahead log. */
    public static Connection write(Path data, RobotSpec... robots) throws IOException, SQLException {
        Connection database = DriverManager.getConnection("jdbc:sqlite:" + data.resolve("sortie.db"));
        try (Statement statement = database.createStatement()) {
            statement.executeUpdate(Files.readString(Path.of("src/test/resources/stored/format-1.sql")));
            statement.executeUpdate("insert into robots values ('gone', 0, '" + DELETED_TOKEN.repeat(9000) + "');"
                    + "pragma secure_delete = off; delete from robots; pragma journal_mode = wal");
        }
        try (PreparedStatement insert = database.prepareStatement("insert into robots values (?, ?, ?)")) {
            for (RobotSpec robot : robots) {
                insert.setString(1, robot.id());
                insert.setInt(2, Ids.shardOf(robot.id()));
                insert.setString(3, Json.write(robot));
                insert.executeUpdate();
            }
        }
        return database;
    }

    /** Every byte of the files in a folder, as text. */
    public static String bytesIn(Path folder) {
        return Stream.of(folder.toFile().listFiles(File::isFile))
                .map(file -> Assertions.contentOf(file, ISO_8859_1))
                .collect(Collectors.joining());
    }
}
