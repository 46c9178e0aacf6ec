package dev.sortie.gateway.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.adapter.net.Certificates;
import dev.sortie.engine.nodes.http.RequestParts;
import dev.sortie.gateway.CallResult;
import dev.sortie.gateway.ServiceClient;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.robot.RobotSpec;
import dev.sortie.testing.TestAuthority;
import io.netty.handler.ssl.SslContext;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.springframework.util.unit.DataSize;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/** The service demands a client's certificate. */
class ServiceTlsTest {
    private final TestAuthority authority = new TestAuthority();

    private CallResult call(String serverAddress, RobotSpec.Tls tls) throws Exception {
        SslContext context = Certificates.build(Certificates.server(authority.identity(serverAddress)));
        DisposableServer server = HttpServer.create()
                .host("127.0.0.1")
                .secure(spec -> spec.sslContext(context))
                .handle((request, response) -> response.sendString(Mono.just("open")))
                .bindNow();
        try {
            GatewaySettings.Service settings = new GatewaySettings.Service(
                    null,
                    "https://127.0.0.1:" + server.port(),
                    null,
                    Map.of(),
                    tls,
                    false,
                    Duration.ofSeconds(30),
                    1,
                    DataSize.ofKilobytes(1));
            CompletableFuture<CallResult> result = new CompletableFuture<>();
            new HttpServiceClient("doors", settings, new MemoryBudget(1 << 30), Runnable::run)
                    .send(
                            new ServiceClient.ServiceCall(
                                    "m-1", RequestParts.of(Map.of("method", "POST")), 30_000, true),
                            result::complete);
            return result.get(1, TimeUnit.MINUTES);
        } finally {
            server.disposeNow();
        }
    }

    @Test
    void showsItsCertificateToAServiceThatItTrusts() throws Exception {
        assertThat(call("127.0.0.1", authority.identity("127.0.0.1")).response())
                .isEqualTo("open");
    }

    @Test
    void sendsNothingToAServiceWithAnotherAuthorityOrName() throws Exception {
        for (CallResult result : List.of(
                call("127.0.0.1", new TestAuthority().identity("127.0.0.1")),
                call("127.0.0.2", authority.identity("127.0.0.1")))) {
            assertThat(result.message())
                    .startsWith("not sent: doors cannot be reached: TLS failed")
                    .doesNotContain("127.0.0");
        }
    }
}
