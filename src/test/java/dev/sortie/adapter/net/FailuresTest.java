package dev.sortie.adapter.net;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.ConnectTimeoutException;
import java.io.IOException;
import java.net.UnknownHostException;
import org.junit.jupiter.api.Test;

class FailuresTest {
    @Test
    void leavesOutTheRobotsAddress() {
        assertThat(Failures.describe(
                        new IOException(new UnknownHostException("amr-7.plant: Name or service not known"))))
                .isEqualTo("its host name is not known");
        assertThat(Failures.describe(new ConnectTimeoutException("connection timed out after 3000 ms: /10.0.0.7:9000")))
                .isEqualTo("connecting timed out");
    }
}
