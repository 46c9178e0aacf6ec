package dev.sortie.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.simrobot.server.Listening;
import dev.sortie.testing.Client;
import dev.sortie.testing.Service;
import dev.sortie.testing.SortieProcess;
import dev.sortie.testing.TestRobot;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One machine never gets two ids, which would have each cancel the other's actions. */
class RobotIdentityTest {
    private final Client api = Service.shared().client();

    private Client.Reply put(String id, String adapter, String url) {
        return api.json("PUT", "/robots/" + id, Map.of("adapter", adapter, "url", url));
    }

    @ParameterizedTest
    @ValueSource(strings = {"http", "grpc"})
    void aSecondIdIsRefusedUnderAnySpellingUntilTheFirstIsDeleted(String adapter) {
        try (TestRobot robot = new TestRobot()) {
            String url = adapter.equals("http") ? robot.serveHttp() : robot.serveGrpc();
            put("twin-1", adapter, url).expect(201);

            for (String host : List.of("127.0.0.1", "LOCALHOST")) {
                Client.Reply refused = put("twin-2", adapter, url.replace("127.0.0.1", host) + "/");
                assertThat(refused.status()).as(host).isEqualTo(409);
                assertThat(refused.detail()).contains("'twin-1'");
            }
            api.awaitState(api.submit(Client.tree("<Work ms='1'/>"), "robot=twin-1"), "SUCCEEDED");

            assertThat(api.delete("/robots/twin-1").status()).isEqualTo(204);
            put("twin-2", adapter, url).expect(201);
            assertThat(api.delete("/robots/twin-2").status()).isEqualTo(204);
        }
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "It needs a second loopback address")
    void theBootIdShowsThatTwoAddressesAreOneRobot() {
        try (TestRobot robot = new TestRobot()) {
            String url = robot.serveHttp();
            robot.serveHttp(new Listening(
                    new InetSocketAddress("127.0.0.2", URI.create(url).getPort()), null, null));
            put("alias-1", "http", url).expect(201);

            put("alias-2", "http", url.replace("127.0.0.1", "127.0.0.2")).expect(409);
            assertThat(api.delete("/robots/alias-1").status()).isEqualTo(204);
        }
    }

    @Test
    void anOfflineRobotKeepsItsUrlToo() throws IOException {
        String url = "http://127.0.0.1:" + SortieProcess.freePort();
        put("absent-1", "http", url).expect(201);
        put("absent-2", "http", url).expect(409);
        put("absent-2", "http", url + "/other").expect(201);
        Stream.of("absent-1", "absent-2").forEach(id -> api.delete("/robots/" + id));
    }
}
