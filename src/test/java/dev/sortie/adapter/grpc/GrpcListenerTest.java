package dev.sortie.adapter.grpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.adapter.net.Dialer;
import dev.sortie.adapter.net.Endpoint;
import dev.sortie.adapter.net.Network;
import dev.sortie.robot.Connection;
import dev.sortie.robot.Report;
import dev.sortie.robot.RobotSpec;
import dev.sortie.robot.Start;
import dev.sortie.robot.grpc.v1.Wire;
import dev.sortie.simrobot.server.Listening;
import dev.sortie.testing.Heard;
import io.grpc.Metadata;
import io.netty.channel.EventLoop;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A robot that dials in, played message by message over a real socket. */
class GrpcListenerTest {
    private static final Wire.RobotMessage REPORT = Wire.RobotMessage.newBuilder()
            .setReport(Wire.Report.getDefaultInstance())
            .build();

    private final GrpcAdapter adapter = new GrpcAdapter(new GrpcSettings(0, null, GrpcSettings.NO_LISTENER.tls()));
    private final GrpcListener listener =
            new GrpcListener(Listening.onLoopback().address(), null, adapter.route());
    private final Heard heard = new Heard();
    private final Connection connection = adapter.connect(spec("kärry-1", "one"), 7, heard);

    @AfterEach
    void close() {
        listener.close();
    }

    @ParameterizedTest
    @CsvSource({"kärry-1,", "kärry-1, wrong", "kärry-1, two", "kärry-2, one", "nobody, one", "'', one"})
    void refusesNoTokenAWrongOneAndAnotherRobots(String id, String token) throws InterruptedException {
        adapter.connect(spec("kärry-2", "two"), 7, new Heard());
        Robot real = connected();

        Robot impostor = new Robot(GrpcMethods.metadata(id, token), true);

        assertThat(Heard.outcome(impostor.end)).contains("UNAUTHENTICATED");
        assertThat(impostor.commands).isEmpty();
        connection.cancel("a");
        assertThat(real.next().getCancel().getId()).isEqualTo("a");
    }

    @Test
    void aSecondStreamReplacesTheFirstAndWaitsForItsConnection() throws InterruptedException {
        Robot first = connected();

        Robot second = new Robot(GrpcMethods.metadata("kärry-1", "one"), true);
        second.send(REPORT);

        assertThat(heard.reason()).isEqualTo("the robot opened another stream");
        assertThat(Heard.outcome(first.end)).contains("ABORTED");
        connection.close();
        Heard again = new Heard();
        adapter.connect(spec("kärry-1", "one"), 8, again);
        assertThat(again.nextReport()).isEqualTo(Report.EMPTY);
        assertThat(second.next().getEpoch()).isEqualTo(8);
    }

    @Test
    void aRemovedRobotLosesItsStreamAndItsToken() throws InterruptedException {
        Robot robot = connected();

        adapter.forget(spec("kärry-1", "one"));

        assertThat(Heard.outcome(robot.end)).contains("removed");
        assertThat(Heard.outcome(new Robot(GrpcMethods.metadata("kärry-1", "one"), true).end))
                .contains("UNAUTHENTICATED");
    }

    @Test
    void givesUpOnARobotThatDoesNotRead() throws InterruptedException {
        new Robot(GrpcMethods.metadata("kärry-1", "one"), false).send(REPORT);
        heard.nextReport();

        Start large = new Start("a", "Dock", Map.of("map", "x".repeat(1 << 20)), "m", 7, null);
        for (int i = 0; i < 20; i++) {
            connection.start(large);
        }

        assertThat(heard.reason()).isEqualTo("the other end does not read what it is sent");
    }

    @Test
    void endsAStreamWithAReportThatIsTooLong() throws InterruptedException {
        connected()
                .send(Wire.RobotMessage.newBuilder()
                        .setReport(Wire.Report.newBuilder().setBootId("x".repeat(1 << 20)))
                        .build());

        assertThat(heard.reason()).contains("too long");
    }

    @Test
    void refusesARobotThatCouldNeverConnect() {
        assertThatThrownBy(() -> adapter.check(spec("a", null))).hasMessageContaining("a token to dial in with");
        assertThatThrownBy(() -> new GrpcAdapter(GrpcSettings.NO_LISTENER).check(spec("a", "one")))
                .hasMessageContaining("sortie.grpc.port");
        assertThatThrownBy(() -> adapter.check(RobotSpec.of("a", "grpc", "grpc://amr:1/path")))
                .hasMessageContaining("no path");
        assertThat(Stream.of("amr:1", "grpc://amr:1", "http://amr:1/")
                        .map(url -> GrpcAdapter.endpoint(RobotSpec.of("a", "grpc", url))))
                .containsOnly(new Endpoint(false, "amr", 1, ""));
    }

    private Robot connected() throws InterruptedException {
        Robot robot = new Robot(GrpcMethods.metadata("kärry-1", "one"), true);
        robot.send(REPORT);
        heard.nextReport();
        assertThat(robot.next().hasHeartbeat()).isTrue();
        return robot;
    }

    private static RobotSpec spec(String id, String token) {
        return new RobotSpec(id, "grpc", null, token, null, Map.of());
    }

    private final class Robot implements Duplex.Receiver<Wire.Command> {
        final BlockingQueue<Wire.Command> commands = new LinkedBlockingQueue<>();
        final CompletableFuture<String> end = new CompletableFuture<>();
        private final EventLoop loop = Network.LOOPS.next();
        private Duplex<Wire.Command, Wire.RobotMessage> stream;

        Robot(Metadata metadata, boolean reads) {
            Dialer.Route route = new Dialer.Route(
                    new Endpoint(false, "127.0.0.1", listener.port(), ""),
                    new InetSocketAddress(InetAddress.getLoopbackAddress(), listener.port()),
                    null,
                    loop);
            loop.execute(() -> {
                stream = DialedStream.dial(route, GrpcMethods.TO_FLEET, metadata, GrpcMethods.MAX_COMMAND_BYTES);
                if (reads) {
                    stream.open(this);
                }
            });
        }

        void send(Wire.RobotMessage message) {
            loop.execute(() -> stream.send(message));
        }

        Wire.Command next() throws InterruptedException {
            return commands.poll(15, TimeUnit.SECONDS);
        }

        @Override
        public void received(Wire.Command command) {
            commands.add(command);
        }

        @Override
        public void ended(String reason) {
            end.complete(reason);
        }
    }
}
