package dev.sortie.cluster;

import static java.util.Objects.requireNonNullElse;

import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.Assert;

/**
 * How replicas reach each other.
 *
 * @param port for membership; without it the process is a single instance
 * @param seeds the {@code host:port} of replicas to join through
 * @param address to listen on
 * @param advertisedHost by which the others reach this replica; {@code address} unless set
 * @param forwardPort for requests and robots' streams that other replicas pass on; 0 takes a free one
 */
@ConfigurationProperties("sortie.cluster")
record ClusterSettings(
        @Nullable Integer port,
        @DefaultValue List<String> seeds,
        @DefaultValue("127.0.0.1") InetAddress address,
        @Nullable InetAddress advertisedHost,
        @DefaultValue("0") int forwardPort) {
    private static final int MAX_PORT = 65_535;
    private static final Pattern SEED = Pattern.compile("(\\[[\\p{XDigit}:.]+]|[\\w.-]+):(\\d{1,5})");

    ClusterSettings {
        seeds = seeds.stream()
                .map(String::strip)
                .filter(seed -> !seed.isEmpty())
                .toList();
        seeds.forEach(ClusterSettings::parse);
        Assert.isTrue(port != null || seeds.isEmpty(), "sortie.cluster.seeds needs sortie.cluster.port");
        Assert.isTrue(port == null || isPort(port), "sortie.cluster.port must be from 1 to 65535");
        Assert.isTrue(forwardPort == 0 || isPort(forwardPort), "sortie.cluster.forward-port must be from 0 to 65535");
        Assert.isTrue(
                port == null || !requireNonNullElse(advertisedHost, address).isAnyLocalAddress(),
                "sortie.cluster.advertised-host must say by which address the other replicas reach this one");
    }

    /** An IP address as it stands in a URL. */
    static String literal(InetAddress address) {
        String text = NetUtil.toAddressString(address);
        return text.contains(":") ? "[" + text + "]" : text;
    }

    /** Reads {@code host:port}, without resolving it. */
    static InetSocketAddress parse(String address) {
        Matcher parts = SEED.matcher(address);
        Assert.isTrue(
                parts.matches() && isPort(Integer.parseInt(parts.group(2))),
                () -> "sortie.cluster.seeds must be a list of host:port, which '" + address + "' is not");
        return InetSocketAddress.createUnresolved(parts.group(1), Integer.parseInt(parts.group(2)));
    }

    /**
     * Pekko tells replicas apart by the text of their addresses, so each goes by its IP address and never by a name.
     */
    String host() {
        return literal(requireNonNullElse(advertisedHost, address));
    }

    /** The seeds as {@code ip:port}. Blocks while their names are resolved. */
    Stream<String> resolveSeeds() {
        return seeds.stream().map(ClusterSettings::parse).flatMap(seed -> {
            try {
                return Stream.of(InetAddress.getAllByName(seed.getHostString()))
                        .map(ip -> literal(ip) + ":" + seed.getPort());
            } catch (UnknownHostException notStartedYet) {
                return Stream.empty();
            }
        });
    }

    private static boolean isPort(int number) {
        return number >= 1 && number <= MAX_PORT;
    }
}
