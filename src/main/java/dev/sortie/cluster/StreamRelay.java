package dev.sortie.cluster;

import dev.sortie.adapter.net.Network;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.Status;

/**
 * Joins a robot's stream to one that leads to its owner. It reads from either side only while the other takes more, and
 * all of it runs on the loop of the robot's socket.
 */
final class StreamRelay<I, O> {
    private final ServerCall<I, O> robot;
    private final ClientCall<I, O> owner;

    /** Whether a message was passed on, and the next one is yet to be asked for. */
    private boolean robotWaits;

    private boolean ownerWaits;
    private boolean over;

    private StreamRelay(ServerCall<I, O> robot, Channel channel) {
        this.robot = robot;
        owner = channel.newCall(robot.getMethodDescriptor(), CallOptions.DEFAULT.withExecutor(Network.currentLoop()));
    }

    static <I, O> ServerCall.Listener<I> open(ServerCall<I, O> robot, Metadata headers, Channel channel) {
        StreamRelay<I, O> relay = new StreamRelay<>(robot, channel);
        relay.owner.start(relay.new FromOwner(), headers);
        relay.owner.request(1);
        return relay.new FromRobot();
    }

    private void requestMore() {
        if (robotWaits && owner.isReady()) {
            robotWaits = false;
            robot.request(1);
        }
        if (ownerWaits && robot.isReady()) {
            ownerWaits = false;
            owner.request(1);
        }
    }

    private final class FromRobot extends ServerCall.Listener<I> {
        @Override
        public void onMessage(I message) {
            if (!over) {
                owner.sendMessage(message);
                robotWaits = true;
                requestMore();
            }
        }

        @Override
        public void onReady() {
            requestMore();
        }

        @Override
        public void onHalfClose() {
            if (!over) {
                owner.halfClose();
            }
        }

        @Override
        public void onCancel() {
            over = true;
            owner.cancel("the robot's stream was cut off", null);
        }
    }

    private final class FromOwner extends ClientCall.Listener<O> {
        /** Headers mean that the owner has accepted the token. Until then, nothing is read from the robot. */
        @Override
        public void onHeaders(Metadata headers) {
            if (!over) {
                robot.sendHeaders(new Metadata());
                robot.request(1);
            }
        }

        @Override
        public void onMessage(O message) {
            if (!over) {
                robot.sendMessage(message);
                ownerWaits = true;
                requestMore();
            }
        }

        @Override
        public void onReady() {
            requestMore();
        }

        @Override
        public void onClose(Status status, Metadata trailers) {
            if (!over) {
                over = true;
                robot.close(status, new Metadata());
            }
        }
    }
}
