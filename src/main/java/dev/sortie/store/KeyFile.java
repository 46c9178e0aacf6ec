package dev.sortie.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.security.crypto.keygen.KeyGenerators;

/** The encryption key of a process that is given none: a random one, made once and kept in the data folder. */
final class KeyFile {
    static final String NAME = "sortie.key";

    private static final Logger LOG = LoggerFactory.getLogger(KeyFile.class);

    private KeyFile() {}

    static String readOrCreate(Path file) {
        try {
            if (Files.notExists(file)) {
                create(file);
            }
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            throw new FailureAnalyzedException(
                    "Sortie cannot keep its encryption key in " + file + ": " + e,
                    "Set sortie.encryption.key, or set sortie.data-dir to a lasting folder that this user can write.",
                    e);
        }
    }

    /** The file appears whole or not at all, and of replicas that start in one folder only one makes it. */
    private static void create(Path file) throws IOException {
        Path draft = PrivateFiles.draftOf(file);
        try {
            String key = HexFormat.of().formatHex(KeyGenerators.secureRandom(32).generateKey());
            Files.writeString(draft, key + "\n");
            PrivateFiles.publish(draft, file);
            LOG.warn(
                    "Made the key for robots' credentials in {}. Keep a copy of it apart from the backups. If this"
                            + " folder does not outlast the process, set sortie.encryption.key to the file's content.",
                    file);
        } catch (FileAlreadyExistsException anotherWasFirst) {
            // Its key is as good.
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
