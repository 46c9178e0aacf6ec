package dev.sortie.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.common.Json;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HexFormat;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.security.crypto.encrypt.AesGcmBytesEncryptor;
import org.springframework.security.crypto.encrypt.BytesEncryptor;

/** Encrypts the secrets in the store with AES-256-GCM, under a key that is not in the store. Safe for several threads. */
final class Encryption {
    private static final String PREFIX = "aes-gcm:";

    /** A key is only hashed, not stretched as a password would be, so it must be too long to guess. */
    private static final int SHORTEST_KEY = 32;

    private final BytesEncryptor current;
    private final @Nullable BytesEncryptor previous;

    private Encryption(BytesEncryptor current, @Nullable BytesEncryptor previous) {
        this.current = current;
        this.previous = previous;
    }

    static Encryption of(EncryptionSettings settings, Path dataDir) {
        Path file = dataDir.toAbsolutePath().normalize().resolve(KeyFile.NAME);
        BytesEncryptor previous = settings.previousKey().isBlank()
                ? null
                : encryptor("sortie.encryption.previous-key", settings.previousKey());
        return new Encryption(
                settings.key().isBlank()
                        ? encryptor("The key in " + file, KeyFile.readOrCreate(file))
                        : encryptor("sortie.encryption.key", settings.key()),
                previous);
    }

    static boolean isEncrypted(String stored) {
        return stored.startsWith(PREFIX);
    }

    String encrypt(String text) {
        return PREFIX + Base64.getEncoder().encodeToString(current.encrypt(text.getBytes(UTF_8)));
    }

    /** Null if it was encrypted under another key, or is damaged. A text that is not encrypted stays as it is. */
    @Nullable
    String decrypt(String stored) {
        return isEncrypted(stored) ? decrypt(current, stored) : stored;
    }

    /** Encrypts a text that is readable or under the previous key. Any other stays as it is. */
    String renew(String stored) {
        if (!isEncrypted(stored)) {
            return encrypt(stored);
        }
        String text = previous == null || decrypt(current, stored) != null ? null : decrypt(previous, stored);
        return text == null ? stored : encrypt(text);
    }

    private static @Nullable String decrypt(BytesEncryptor key, String stored) {
        try {
            return new String(key.decrypt(Base64.getDecoder().decode(stored.substring(PREFIX.length()))), UTF_8);
        } catch (RuntimeException wrongKeyOrDamaged) {
            return null;
        }
    }

    /** A key read from a file often ends in a line break. */
    private static BytesEncryptor encryptor(String origin, String key) {
        if (key.strip().length() < SHORTEST_KEY) {
            throw new FailureAnalyzedException(
                    origin + " has fewer than " + SHORTEST_KEY + " characters.",
                    "Give the key that the store was used with, or a new one from: openssl rand -hex 32");
        }
        byte[] bytes = HexFormat.of().parseHex(Json.hash(key.strip()));
        return AesGcmBytesEncryptor.withSecretKey(new SecretKeySpec(bytes, "AES"))
                .build();
    }
}
