package dev.sortie.simrobot.server;

import dev.sortie.adapter.net.RobotTokens;
import dev.sortie.robot.RobotSpec;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** Where a robot's server listens, and the token and TLS that it requires. Port 0 takes a free one. */
public record Listening(InetSocketAddress address, @Nullable String token, RobotSpec.@Nullable Tls tls) {
    public static Listening onLoopback() {
        return new Listening(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), null, null);
    }

    public boolean admits(@Nullable String authorization) {
        return token == null || RobotTokens.matches(authorization, token);
    }

    @Override
    public String toString() {
        return address.toString();
    }
}
