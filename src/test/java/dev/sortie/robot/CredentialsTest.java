package dev.sortie.robot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.adapter.grpc.GrpcAdapter;
import dev.sortie.adapter.grpc.GrpcListener;
import dev.sortie.adapter.grpc.GrpcSettings;
import dev.sortie.adapter.http.HttpAdapter;
import dev.sortie.simrobot.server.Listening;
import dev.sortie.testing.Heard;
import dev.sortie.testing.TestAuthority;
import dev.sortie.testing.TestRobot;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** TLS and tokens, between each adapter and the simulated robot's servers. */
class CredentialsTest {
    private static final TestAuthority SITE = new TestAuthority();
    private static final RobotSpec.Tls IDENTITY = SITE.identity("127.0.0.1");

    private final TestRobot robot = new TestRobot();
    private final Heard heard = new Heard();
    private Connection connection;

    @AfterEach
    void close() {
        connection.close();
        robot.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"http", "grpc"})
    void worksWithCertificatesOnBothSidesAndAToken(String adapter) throws InterruptedException {
        connect(adapter, IDENTITY, "s3cret", IDENTITY);

        assertThat(heard.nextReport().nodes()).isNotEmpty();
        assertThat(Heard.outcome(connection.start(new Start("a", "Dock", Map.of(), "m", 1, null))))
                .isEqualTo(Answer.ACCEPTED);
        assertThat(Heard.outcome(connection.cancel("b"))).isEqualTo(Answer.UNKNOWN);
    }

    @ParameterizedTest
    @CsvSource({"http, 401", "grpc, UNAUTHENTICATED"})
    void showsThatTheRobotRefusedTheToken(String adapter, String reason) {
        connect(adapter, IDENTITY, "wr0ng", IDENTITY);

        assertThat(heard.reason()).contains(reason).doesNotContain("wr0ng");
    }

    @ParameterizedTest
    @ValueSource(strings = {"http", "grpc"})
    void refusesACertificateOfAnUnknownAuthority(String adapter) {
        connect(adapter, IDENTITY, "s3cret", null);

        assertThat(heard.reason()).startsWith("TLS failed").contains("certification path");
    }

    @ParameterizedTest
    @ValueSource(strings = {"http", "grpc"})
    void refusesACertificateForAnotherHost(String adapter) {
        connect(adapter, SITE.identity("127.0.0.2"), "s3cret", IDENTITY);

        assertThat(heard.reason()).startsWith("TLS failed").contains("No subject alternative names matching");
    }

    @Test
    void saysWhenTheRobotHasNoTls() {
        String url = robot.serveGrpc().replace("grpc:", "grpcs:");
        connection = new GrpcAdapter(GrpcSettings.NO_LISTENER).connect(RobotSpec.of("amr", "grpc", url), 1, heard);

        assertThat(heard.reason()).isEqualTo("TLS failed: the other end does not speak TLS");
    }

    @ParameterizedTest
    @CsvSource({"true", "false"})
    void theListenerAsksForTheRobotsCertificate(boolean hasOne) throws InterruptedException {
        GrpcAdapter adapter = new GrpcAdapter(new GrpcSettings(0, null, GrpcSettings.NO_LISTENER.tls()));
        try (GrpcListener listener = new GrpcListener(Listening.onLoopback().address(), IDENTITY, adapter.route())) {
            connection = adapter.connect(new RobotSpec("amr", "grpc", null, "s3cret", null, Map.of()), 1, heard);

            List<String> losses = robot.dial(
                    "amr", "s3cret", "grpcs://127.0.0.1:" + listener.port(), hasOne ? IDENTITY : SITE.trust());

            if (hasOne) {
                assertThat(heard.nextReport().nodes()).isNotEmpty();
            } else {
                await().until(() -> losses.stream().anyMatch(loss -> loss.startsWith("TLS failed")));
            }
        }
    }

    private void connect(String name, RobotSpec.Tls robots, String token, RobotSpec.Tls sorties) {
        Listening listening = new Listening(Listening.onLoopback().address(), "s3cret", robots);
        boolean http = name.equals("http");
        RobotAdapter adapter = http ? new HttpAdapter() : new GrpcAdapter(GrpcSettings.NO_LISTENER);
        RobotSpec spec = new RobotSpec(
                "amr", name, http ? robot.serveHttp(listening) : robot.serveGrpc(listening), token, sorties, Map.of());
        adapter.check(spec);
        connection = adapter.connect(spec, 1, heard);
    }
}
