package dev.sortie.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.netty.GrpcSslContexts;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.junit.jupiter.api.Test;

class DirectoryTest {
    @Test
    void aReplicaThatJoinsAgainGetsANewConnectionThoughTheEndOfOneOfItsShardsWasMissed() throws IOException {
        try (ServerSocket replica = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
            String address = "127.0.0.1:" + replica.getLocalPort();
            Directory directory = new Directory(GrpcSslContexts.forClient().build());
            directory.put(1, address);
            directory.put(2, address);

            directory.remove(1, true);
            assertThat(directory.owner(2)).isNull();

            directory.put(3, address);
            assertThat(directory.owner(3).channel().isShutdown()).isFalse();
            directory.remove(3, true);
        }
    }
}
