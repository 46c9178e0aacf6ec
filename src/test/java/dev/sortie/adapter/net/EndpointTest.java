package dev.sortie.adapter.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.robot.RobotSpec;
import dev.sortie.testing.Heard;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nothing here opens a socket. */
class EndpointTest {
    @ParameterizedTest
    @CsvSource({
        "http://amr_7:9000/,      false, amr_7,    9000, ''",
        "HTTPS://amr.local/a/b,   true,  amr.local, 443, /a/b",
        "http://[::1]:81,         false, ::1,        81, ''",
        "' http://10.0.0.7 ',     false, 10.0.0.7,   80, ''"
    })
    void readsAUrl(String url, boolean secure, String host, int port, String path) {
        assertThat(check(url, null, null)).isEqualTo(new Endpoint(secure, host, port, path));
    }

    @ParameterizedTest
    @CsvSource({
        "file:///s3cret,                   must look like",
        "s3cret,                           must look like",
        "http://amr:s3cret,                must look like",
        "http://amr:70000,                 must look like",
        "http://me:s3cret@amr,             may not hold a user",
        "http://amr/?key=s3cret,           may not hold a user",
        "http://169.254.169.254,           link-local",
        "http://169.254.0.1.,              link-local",
        "http://[fe80::1],                 link-local",
        "http://[::ffff:a9fe:a9fe],        link-local",
        "http://[64:ff9b::a9fe:a9fe],      link-local",
        "http://[fd00:ec2:0::254],         metadata",
        "http://100.100.100.200,           metadata",
        "http://Metadata.Google.Internal., metadata",
        "http://2852039166,                must be a name",
        "http://0xa9fea9fe,                must be a name"
    })
    void refusesAUrlWithoutRepeatingIt(String url, String cause) {
        assertThatThrownBy(() -> check(url, null, null))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void refusesCredentialsThatCannotWork() {
        assertThatThrownBy(() -> check("http://amr", "s3cret\r\nX: y", null))
                .hasMessageStartingWith("The token must be");
        assertThatThrownBy(() -> check("http://amr", null, new RobotSpec.Tls("x", null, null)))
                .hasMessageContaining("not a TLS one");
        assertThatThrownBy(() -> check("https://amr", null, new RobotSpec.Tls(null, "x", "s3cret")))
                .hasMessage("The TLS private key must be an unencrypted key in PEM form.")
                .hasNoCause();
    }

    @Test
    void doesNotDialANameThatResolvesToARefusedAddress() {
        Dialer dialer = new Dialer(
                host -> new InetAddress[] {
                    InetAddress.getLoopbackAddress(), NetUtil.createInetAddressFromIpAddressString("169.254.0.1")
                },
                UnaryOperator.identity());
        Heard heard = new Heard();

        dialer.dial(
                RobotSpec.of("amr", "http", null),
                new Endpoint(false, "amr", 80, ""),
                (route, listener) -> {
                    throw new IllegalStateException("dialed");
                },
                heard);

        assertThat(heard.reason()).contains("link-local");
    }

    @Test
    void triesEachAddressOfAName() {
        Dialer dialer = new Dialer(
                host -> new InetAddress[] {
                    NetUtil.createInetAddressFromIpAddressString("127.0.0.1"),
                    NetUtil.createInetAddressFromIpAddressString("127.0.0.2")
                },
                UnaryOperator.identity());
        Heard heard = new Heard();

        dialer.dial(
                RobotSpec.of("amr", "http", null),
                new Endpoint(false, "amr", 80, ""),
                (route, listener) -> {
                    throw new IllegalStateException("not at " + route.address());
                },
                heard);

        assertThat(heard.reason()).isEqualTo("not at amr/127.0.0.1:80; not at amr/127.0.0.2:80");
    }

    private static Endpoint check(String url, String token, RobotSpec.Tls tls) {
        Endpoint endpoint = Endpoint.parse(url, "http");
        endpoint.check(new RobotSpec("amr", "http", url, token, tls, Map.of()));
        return endpoint;
    }
}
