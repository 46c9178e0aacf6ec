package dev.sortie.api.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.testing.Client;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.diagnostics.FailureAnalyzedException;

/** A service without credentials, and what keeps one from starting. */
class LocalOnlyTest {
    private final Client client = Service.shared().client();

    @Test
    void thisMachineIsAnAdmin() {
        assertThat(client.get("/whoami").text())
                .isEqualTo("{\"name\":\"anonymous\",\"role\":\"admin\",\"signInRequired\":false}");
        client.with("Origin", client.base())
                .with("Authorization", "Bearer unneeded")
                .get("/missions")
                .expect(200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"https://other.example", "null", "http://127.0.0.1:1", "http://127.0.0.1.other.example"})
    void refusesAnotherSitesOrigin(String origin) {
        Client.Reply reply = client.with("Origin", origin).xml("POST", "/missions", Client.tree("<AlwaysSuccess/>"));
        assertThat(reply.expect(403).get("detail").asString()).contains("Origin");
    }

    @ParameterizedTest
    @CsvSource({
        "localhost:8080, 200",
        "LOCALHOST, 200",
        "127.0.0.2:1, 200",
        "[::1]:8080, 200",
        "[::1], 200",
        "other.example:8080, 403",
        "localhost.other.example, 403",
        "127.0.0.1.other.example, 403",
        "192.0.2.1, 403"
    })
    void answersOnlyToALoopbackHost(String host, int status) throws IOException {
        try (Socket socket = new Socket(
                InetAddress.getLoopbackAddress(), URI.create(client.base()).getPort())) {
            socket.getOutputStream()
                    .write(("GET /missions HTTP/1.1\r\nHost: " + host
                                    + "\r\nX-Forwarded-Host: localhost\r\nConnection: close\r\n\r\n")
                            .getBytes(UTF_8));
            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .startsWith("HTTP/1.1 " + status);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "--server.address=0.0.0.0, Set sortie.security.admin-token",
        "--server.address=, Set sortie.security.admin-token",
        "--management.server.port=0, set management.server.address",
        "--sortie.security.admin-token=hunter2 --sortie.security.viewer-token=hunter2, the same as the viewer token",
        "--sortie.security.admin-token=hunter2é, not printable ASCII",
        "--sortie.security.allowed-origins=*, not an origin"
    })
    void doesNotStartUnsafelyAndSaysWhatToSet(String settings, String advice) {
        assertThatThrownBy(() -> new Service(settings.split(" ", -1)).close())
                .rootCause()
                .isInstanceOfSatisfying(
                        FailureAnalyzedException.class,
                        refusal -> assertThat(refusal.getMessage()
                                        + refusal.analysis().getAction())
                                .contains(advice)
                                .doesNotContain("hunter2"));
    }

    @Test
    void withOnlyAnIdentityProviderThatIsAwayNobodyGetsIn() {
        String token;
        String issuer;
        try (IdentityProvider provider = new IdentityProvider()) {
            token = provider.sign(provider.claims("admin"));
            issuer = provider.issuer();
        }
        try (Service service = new Service(
                "--spring.security.oauth2.resourceserver.jwt.audiences=sortie",
                "--spring.security.oauth2.resourceserver.jwt.issuer-uri=" + issuer,
                "--management.server.port=0",
                "--management.server.address=127.0.0.1")) {
            service.client().get("/missions").expect(401);
            service.client()
                    .with("Authorization", "Bearer " + token)
                    .get("/missions")
                    .expect(503);

            Client management = new Client(
                    "http://127.0.0.1:" + service.context().getEnvironment().getProperty("local.management.port"));
            management.get("/actuator/health/readiness").expect(200);
            management.get("/actuator/prometheus").expect(401);
        }
    }
}
