package dev.sortie.adapter.grpc;

import dev.sortie.robot.grpc.v1.Wire;
import io.grpc.ServerCallHandler;
import org.jspecify.annotations.Nullable;

/** Decides who takes the stream of a robot that dials in. */
public interface DialInRoute {
    /**
     * Called on a network loop, and must not block. Returns null unless {@code authorization} proves the caller to be
     * this robot.
     */
    @Nullable
    ServerCallHandler<Wire.RobotMessage, Wire.Command> handlerFor(String robotId, @Nullable String authorization);
}
