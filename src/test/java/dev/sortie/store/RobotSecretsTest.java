package dev.sortie.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.common.Json;
import dev.sortie.robot.RobotSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class RobotSecretsTest {
    private static final String URL = "https://amr:9000";
    private static final String WITH_TOKEN = Json.write(new RobotSpec("r", "http", URL, "hush-hush", null, Map.of()));

    @TempDir
    Path folder;

    private final RobotSecrets secrets = new RobotSecrets(Rows.randomEncryption());
    private final RobotSecrets stranger = new RobotSecrets(Rows.randomEncryption());

    private RobotSecrets withKeys(String key, String previous) {
        return new RobotSecrets(Encryption.of(new EncryptionSettings(key, previous), folder));
    }

    static Stream<RobotSpec> withSecrets() {
        return Stream.of(
                new RobotSpec("r", "http", URL, "hush-hush", null, Map.of()),
                new RobotSpec("r", "http", URL, null, new RobotSpec.Tls(null, "c", "hush-hush"), Map.of()),
                new RobotSpec("r", "http", URL, null, new RobotSpec.Tls("PRIVATE KEY hush-hush", null, null), Map.of()),
                new RobotSpec("r", "http", null, null, null, Map.of("password", "hush-hush ü🤖")),
                RobotSpec.of("r", "http", "mqtt://user:hush-hush@broker"));
    }

    @ParameterizedTest
    @MethodSource("withSecrets")
    void onlyTheRightKeyShowsASecret(RobotSpec robot) {
        String stored = secrets.renew(Json.write(robot));

        assertThat(stored).doesNotContain("hush-hush");
        assertThat(Json.read(secrets.decrypt(stored), RobotSpec.class)).isEqualTo(robot);
        assertThat(Json.read(stranger.decrypt(stored), RobotSpec.class))
                .isEqualTo(new RobotSpec(
                        "r",
                        "http",
                        robot.url() == null ? null : robot.url().replace("user:hush-hush@", ""),
                        null,
                        null,
                        Map.of(RobotSecrets.LOCKED, "true")));
        assertThat(List.of(secrets.renew(stored), stranger.renew(stored))).containsOnly(stored);
        assertThat(Json.read(stored, RobotSpec.class).adapter())
                .as("what release 0.1.0 would dial it with")
                .isNotEqualTo("http");
    }

    @ParameterizedTest
    @CsvSource({
        "mqtt://user:p@ss@my_broker:1883/amr, mqtt://my_broker:1883",
        "wss://[::1]:9/secret?key=secret, wss://[::1]:9",
        "tcp://amr;password=secret, tcp://amr",
        "mqtt://user:123/secret@broker,",
        "password=secret,"
    })
    void ofAUrlWithASecretOnlyTheServerIsPublic(String url, String shown) {
        String stored = secrets.renew(Json.write(RobotSpec.of("r", "http", url)));

        assertThat(Json.read(stranger.decrypt(stored), RobotSpec.class).url()).isEqualTo(shown);
    }

    @Test
    void aRobotWithoutSecretsNeedsNoKey() {
        String spec = Json.write(new RobotSpec("r", "http", URL, null, new RobotSpec.Tls("ca", null, null), Map.of()));

        assertThat(stranger.decrypt(secrets.renew(spec))).isEqualTo(spec);
    }

    @Test
    void editingTheStoreDoesNotSendATokenElsewhere() {
        String stored = secrets.renew(WITH_TOKEN);

        assertThat(secrets.decrypt(stored.replace(URL, "https://other"))).isEqualTo(WITH_TOKEN);
        assertThat(secrets.decrypt(stored.replace("\"r\"", "\"other\""))).contains(RobotSecrets.LOCKED);
        assertThat(secrets.decrypt(stored.replaceFirst("aes-gcm:[^\"]*", "aes-gcm:AA")))
                .contains(RobotSecrets.LOCKED);
    }

    @Test
    void aLockedSpecIsNeverWritten() {
        Change put = new Change.PutRobot("r", stranger.decrypt(secrets.renew(WITH_TOKEN)));

        assertThat(stranger.encrypt(new MissionStore.Group(null, List.of(put))).changes())
                .isEmpty();
    }

    @Test
    void thePreviousKeyHandsSecretsToTheNewOne() {
        String stored = withKeys("a".repeat(32) + "\n", "").renew(WITH_TOKEN);

        String renewed = withKeys("b".repeat(32), "a".repeat(32)).renew(stored);

        assertThat(withKeys("b".repeat(32), "").decrypt(renewed)).isEqualTo(WITH_TOKEN);
        assertThat(withKeys("a".repeat(32), "").decrypt(renewed)).contains(RobotSecrets.LOCKED);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void processesThatStartInOneFolderMakeOnePrivateKey() throws IOException {
        List<String> stored = IntStream.range(0, 8)
                .parallel()
                .mapToObj(n -> withKeys("", "").renew(WITH_TOKEN))
                .toList();

        Path file = folder.resolve("sortie.key");
        assertThat(stored).map(withKeys(Files.readString(file), "")::decrypt).containsOnly(WITH_TOKEN);
        assertThat(folder.toFile().list()).containsExactly("sortie.key");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
    }

    @Test
    void refusesAShortKeyWithoutShowingIt() throws IOException {
        Files.writeString(folder.resolve("sortie.key"), "");

        assertThatThrownBy(() -> withKeys("hush-hush", ""))
                .hasMessageContaining("sortie.encryption.key has fewer than 32")
                .hasMessageNotContaining("hush-hush");
        assertThatThrownBy(() -> withKeys("", "")).hasMessageContaining("sortie.key has fewer than 32");
    }
}
