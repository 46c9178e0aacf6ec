package dev.sortie.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.robot.RobotSpec;
import dev.sortie.testing.Client;
import dev.sortie.testing.OldStore;
import dev.sortie.testing.Service;
import dev.sortie.testing.TestRobot;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoredCredentialsTest {
    @TempDir
    Path data;

    @AutoClose
    private final TestRobot first = new TestRobot();

    @AutoClose
    private final TestRobot second = new TestRobot();

    @Test
    void anOldStoreIsEncryptedAndALostKeyLosesNothingElse() throws Exception {
        // These robots take any caller, so being offline shows that Sortie did not dial without the token.
        RobotSpec kept = new RobotSpec("amr", "http", first.serveHttp(), "readable-one", null, Map.of());
        RobotSpec mended = new RobotSpec("mended", "http", second.serveHttp(), "readable-two", null, Map.of());
        String mission;
        String other;
        String queued;
        try (Connection crashed = OldStore.write(data, kept, mended)) {
            assertThat(crashed.isClosed()).isFalse();
            assertThat(OldStore.bytesIn(data)).contains("readable-one", OldStore.DELETED_TOKEN);
            Service service = new Service(data);
            awaitOnline(service.client(), "amr");
            mission = service.client().submit(Client.tree("<Sleep msec=\"600000\"/>"), "robot=amr");
            queued = service.client().submit(Client.tree("<AlwaysSuccess/>"), "robot=amr");
            other = service.client().submit(Client.tree("<Sleep msec=\"600000\"/>"), "robot=mended");
            assertNothingReadable();
            service.context().close();
        }
        Path keyFile = data.resolve("sortie.key");
        String lostKey = Files.readString(keyFile);
        Files.delete(keyFile);

        Service locked = new Service(data);
        Client api = locked.client();
        assertThat(api.awaitAt("/robots/amr", robot -> robot.hasNonNull("linkError"))
                        .toString())
                .contains("OFFLINE", "cannot be decrypted", kept.url(), mission, queued);
        assertThat(api.mission(mission).get("waitingReason").asString()).contains("cannot be decrypted");
        api.json("PUT", "/robots/mended", Map.of("adapter", "http", "url", mended.url() + "/elsewhere"))
                .expect(409);
        api.json("PUT", "/robots/mended", Map.of("adapter", "http", "url", mended.url(), "token", "readable-three"))
                .expect(200);
        awaitOnline(api, "mended");
        api.awaitState(other, "RUNNING");
        assertNothingReadable();
        locked.context().close();

        try (Service found = new Service(data, "--sortie.encryption.previous-key=" + lostKey)) {
            awaitOnline(found.client(), "amr");
            awaitOnline(found.client(), "mended");
            found.client().awaitState(mission, "RUNNING");
        }
    }

    private void assertNothingReadable() {
        String bytes = OldStore.bytesIn(data);
        assertThat(bytes.contains("readable-") || bytes.contains(OldStore.DELETED_TOKEN))
                .as("a token is readable in the data folder")
                .isFalse();
    }

    private static void awaitOnline(Client api, String id) {
        api.awaitAt("/robots/" + id, robot -> robot.get("link").asString().equals("ONLINE"));
    }
}
