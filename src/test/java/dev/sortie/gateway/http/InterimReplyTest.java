package dev.sortie.gateway.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.engine.nodes.http.RequestParts;
import dev.sortie.gateway.CallResult;
import dev.sortie.gateway.ServiceClient;
import dev.sortie.memory.MemoryBudget;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.util.unit.DataSize;

/** A service may send replies with a status of 1xx before its answer. */
class InterimReplyTest {
    @ParameterizedTest
    @ValueSource(strings = {"100 Continue", "102 Processing", "103 Early Hints"})
    void theAnswerIsWhatFollows(String status) throws Exception {
        CallResult result = call(("HTTP/1.1 " + status + "\r\n\r\n").repeat(2)
                + "HTTP/1.1 201 Created\r\nContent-Length: 4\r\n\r\nopen");
        assertThat(result).isEqualTo(new CallResult(CallResult.Outcome.SUCCEEDED, 201, "open", ""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"100 Continue", "102 Processing"})
    void withoutAnAnswerTheOutcomeIsUnknown(String status) throws Exception {
        assertThat(call("HTTP/1.1 " + status + "\r\n\r\n").message()).startsWith("the call's outcome is unknown");
    }

    private static CallResult call(String reply) throws Exception {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            server.setSoTimeout(30_000);
            GatewaySettings.Service settings = new GatewaySettings.Service(
                    null,
                    "http://127.0.0.1:" + server.getLocalPort(),
                    null,
                    Map.of(),
                    null,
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
            try (Socket socket = server.accept()) {
                BufferedReader request = new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII));
                assertThat(request.lines().takeWhile(line -> !line.isEmpty()).toList())
                        .startsWith("POST / HTTP/1.1");
                socket.getOutputStream().write(reply.getBytes(US_ASCII));
            }
            return result.get(1, TimeUnit.MINUTES);
        }
    }
}
