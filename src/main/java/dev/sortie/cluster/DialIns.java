package dev.sortie.cluster;

import dev.sortie.adapter.grpc.AcceptedStream;
import dev.sortie.adapter.grpc.DialInRoute;
import dev.sortie.robot.grpc.v1.Wire;
import dev.sortie.store.Ids;
import io.grpc.ServerCallHandler;
import io.grpc.Status;
import org.jspecify.annotations.Nullable;

/** Leads a robot that dials in to its owner, which alone checks its token. */
final class DialIns implements DialInRoute {
    private final DialInRoute local;
    private final ShardTransitions transitions;
    private final Directory directory;

    DialIns(DialInRoute local, ShardTransitions transitions, Directory directory) {
        this.local = local;
        this.transitions = transitions;
        this.directory = directory;
    }

    @Override
    public @Nullable ServerCallHandler<Wire.RobotMessage, Wire.Command> handlerFor(
            String robotId, @Nullable String authorization) {
        int shard = Ids.shardOf(robotId);
        Peer owner = transitions.has(shard) ? null : directory.owner(shard);
        return owner == null
                ? ownHandlerFor(robotId, authorization)
                : (call, headers) -> StreamRelay.open(call, headers, owner.channel());
    }

    /** Never relays, so that a stream is relayed once at most. */
    @Nullable
    ServerCallHandler<Wire.RobotMessage, Wire.Command> ownHandlerFor(String robotId, @Nullable String authorization) {
        int shard = Ids.shardOf(robotId);
        ServerCallHandler<Wire.RobotMessage, Wire.Command> handler = local.handlerFor(robotId, authorization);
        if (handler != null || (transitions.has(shard) && directory.isHere(shard))) {
            return handler;
        }
        return (call, headers) -> AcceptedStream.refuse(
                call, Status.UNAVAILABLE.withDescription("the robot is being handed over; dial again"));
    }
}
