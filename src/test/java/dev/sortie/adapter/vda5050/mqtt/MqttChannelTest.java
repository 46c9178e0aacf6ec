package dev.sortie.adapter.vda5050.mqtt;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class MqttChannelTest {
    private static final byte[] ACCEPTANCE_AND_NONSENSE = {0x20, 2, 0, 0, 0, 0};

    /** A reset shows that the kernel has dropped what it had not delivered yet. */
    @Test
    void aConnectionThatIsGivenUpIsReset() throws IOException {
        EventLoopGroup group = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            server.setSoTimeout(30_000);
            EventLoop loop = group.next();
            BrokerLogin login = new BrokerLogin(
                    (InetSocketAddress) server.getLocalSocketAddress(), "localhost", false, null, null, null);
            var unused = new SharedBroker(login, loop, null, List.of(), () -> {});
            try (Socket broker = server.accept()) {
                broker.setSoTimeout(30_000);
                broker.getOutputStream().write(ACCEPTANCE_AND_NONSENSE);
                assertThatThrownBy(broker.getInputStream()::readAllBytes)
                        .isInstanceOf(SocketException.class)
                        .hasMessageContaining("reset");
            }
        } finally {
            var unused = group.shutdownGracefully(0, 1, TimeUnit.SECONDS);
        }
    }
}
