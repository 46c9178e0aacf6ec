package dev.sortie.adapter.net;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.robot.RobotLocation;
import dev.sortie.robot.RobotSpec;
import io.netty.util.NetUtil;
import java.util.List;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.web.util.UriComponents;
import org.springframework.web.util.UriComponentsBuilder;

/** A robot's URL, taken apart. {@code path} is empty, or begins with a slash and does not end with one. */
public record Endpoint(boolean secure, String host, int port, String path) {
    /**
     * Reads a URL whose scheme is one of {@code schemes}, or that with an s for TLS.
     *
     * @throws IllegalArgumentException with a message that does not repeat the URL, which may hold a secret
     */
    public static Endpoint parse(String url, String... schemes) {
        String expected = "The url must look like " + schemes[0] + "://host:port or " + schemes[0] + "s://host:port.";
        UriComponents parts;
        int port;
        try {
            parts = UriComponentsBuilder.fromUriString(url.strip()).build(true);
            port = parts.getPort();
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw new IllegalArgumentException(expected);
        }
        String scheme = requireNonNullElse(parts.getScheme(), "").toLowerCase(Locale.ROOT);
        boolean secure = scheme.endsWith("s");
        String host = parts.getHost();
        if (!List.of(schemes).contains(secure ? StringUtils.chop(scheme) : scheme)
                || host == null
                || host.isEmpty()
                || port == 0
                || port > 65_535) {
            throw new IllegalArgumentException(expected);
        }
        if (parts.getUserInfo() != null || parts.getQuery() != null || parts.getFragment() != null) {
            throw new IllegalArgumentException(
                    "The url may not hold a user, a password, a query or a fragment. Give a credential as token.");
        }
        return new Endpoint(
                secure,
                StringUtils.strip(host, "[]"),
                port > 0 ? port : secure ? 443 : 80,
                StringUtils.stripEnd(requireNonNullElse(parts.getPath(), ""), "/"));
    }

    /** Refuses what could never be dialed, as far as that can be told without a DNS lookup. */
    public void check(RobotSpec robot) {
        check(robot.token(), robot.tls(), "robot");
    }

    /** {@code what} names the other end in a message. */
    public void check(@Nullable String token, RobotSpec.@Nullable Tls tls, String what) {
        AddressGuard.checkHost(host);
        RobotTokens.check(token);
        if (tls != null) {
            if (!secure) {
                throw new IllegalArgumentException(
                        "The " + what + " has tls settings, but its url's scheme is not a TLS one.");
            }
            Certificates.build(Certificates.client(tls));
        }
    }

    public RobotLocation location() {
        String name = StringUtils.stripEnd(host.toLowerCase(Locale.ROOT), ".");
        String address = NetUtil.isValidIpV6Address(name)
                ? NetUtil.bytesToIpAddress(NetUtil.createByteArrayFromIpAddressString(name))
                : name;
        return new RobotLocation(
                address.equals("localhost") || address.equals("::1") ? "127.0.0.1" : address, port, path);
    }

    public String authority() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
