package dev.sortie.adapter.vda5050.mqtt;

import dev.sortie.robot.RobotSpec;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** All that must be equal for two vehicles to share a connection. {@code host} is the name that TLS checks. */
public record BrokerLogin(
        InetSocketAddress address,
        String host,
        boolean secure,
        RobotSpec.@Nullable Tls tls,
        @Nullable String username,
        @Nullable String password) {
    @Override
    public String toString() {
        return "BrokerLogin";
    }
}
