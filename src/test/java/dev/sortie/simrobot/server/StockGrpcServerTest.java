package dev.sortie.simrobot.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.adapter.grpc.AcceptedStream;
import dev.sortie.adapter.grpc.GrpcMethods;
import dev.sortie.robot.grpc.v1.Wire;
import dev.sortie.testing.Client;
import dev.sortie.testing.Service;
import dev.sortie.testing.TestRobot;
import io.grpc.Server;
import io.grpc.protobuf.ProtoUtils;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** Robots whose gRPC servers have the library's own limits: messages of 4 MiB, nested 100 deep. */
class StockGrpcServerTest {
    private final Client api = Service.shared().client();

    /** In one test, because each waits 8 s for a start that might still arrive. */
    @Test
    void aStartThatIsTooLargeOrTooDeepFailsWithTheCause() {
        Object nested = 1;
        for (int depth = 0; depth < 34; depth++) {
            nested = Map.of("in", nested);
        }
        try (StockRobot large = new StockRobot();
                StockRobot deep = new StockRobot()) {
            // Each arrow takes three bytes, which makes 4.3 MB.
            String tooLarge = large.submit("→".repeat(1_434_000));
            String tooDeep = deep.submit(nested);

            large.assertFailsAndGoesOn(tooLarge, "gRPC servers take 4 MiB");
            deep.assertFailsAndGoesOn(tooDeep, "an input nests deeper");
        }
    }

    private final class StockRobot implements AutoCloseable {
        private final String id = "stock-" + UUID.randomUUID();
        private final TestRobot robot = new TestRobot();
        private final Server server;

        StockRobot() {
            var method = GrpcMethods.TO_ROBOT.toBuilder()
                    .setRequestMarshaller(ProtoUtils.marshaller(Wire.Command.getDefaultInstance()))
                    .build();
            server = GrpcMethods.serve(
                    Listening.onLoopback().address(), null, 4 << 20, GrpcMethods.service(method, (call, headers) -> {
                        AcceptedStream<Wire.Command, Wire.RobotMessage> stream = new AcceptedStream<>(call);
                        new GrpcRobotStream(stream, robot.live, reason -> {});
                        return stream.listener();
                    }));
            api.json("PUT", "/robots/" + id, Map.of("adapter", "grpc", "url", "grpc://127.0.0.1:" + server.getPort()))
                    .expect(201);
        }

        String submit(Object input) {
            String tree = Client.tree("<Work ms='0' value='{input}'/>");
            return api.json(
                            "POST",
                            "/missions",
                            Map.of("robot", id, "blackboard", Map.of("input", input), "tree", tree))
                    .expect(201)
                    .get("id")
                    .asString();
        }

        void assertFailsAndGoesOn(String mission, String cause) {
            assertThat(api.awaitState(mission, "FAILED").at("/error/message").asString())
                    .contains("the link broke each time", cause);
            assertThat(robot.log.lines()).isEmpty();

            api.post("/robots/" + id + "/resume");
            api.awaitState(submit("small"), "SUCCEEDED");
        }

        @Override
        public void close() {
            api.delete("/robots/" + id);
            server.shutdownNow();
            robot.close();
        }
    }
}
