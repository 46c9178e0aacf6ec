package dev.sortie.simrobot.server;

import dev.sortie.adapter.grpc.AcceptedStream;
import dev.sortie.adapter.grpc.GrpcMethods;
import dev.sortie.robot.grpc.v1.Wire;
import dev.sortie.simrobot.LiveRobot;
import io.grpc.Server;
import io.grpc.Status;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Serves simulated robots over gRPC. A call chooses one by the id in its metadata. */
public final class GrpcRobotServer implements AutoCloseable {
    private final Server server;

    public GrpcRobotServer(Listening listening, Function<String, @Nullable LiveRobot> robots) {
        server = GrpcMethods.serve(
                listening.address(),
                listening.tls(),
                GrpcMethods.MAX_COMMAND_BYTES,
                GrpcMethods.service(GrpcMethods.TO_ROBOT, (call, headers) -> {
                    if (!listening.admits(headers.get(GrpcMethods.AUTHORIZATION))) {
                        return AcceptedStream.refuse(
                                call, Status.UNAUTHENTICATED.withDescription("the token is missing or wrong"));
                    }
                    LiveRobot robot = robots.apply(GrpcMethods.robotId(headers));
                    if (robot == null) {
                        return AcceptedStream.refuse(
                                call, Status.NOT_FOUND.withDescription("there is no robot of this id"));
                    }
                    AcceptedStream<Wire.Command, Wire.RobotMessage> stream = new AcceptedStream<>(call);
                    new GrpcRobotStream(stream, robot, reason -> {});
                    return stream.listener();
                }));
    }

    public int port() {
        return server.getPort();
    }

    @Override
    public void close() {
        server.shutdownNow();
    }
}
