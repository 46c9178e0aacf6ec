package dev.sortie.api.security;

import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.core.env.Environment;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/**
 * Stands in for credentials where none are set up. Only this machine can connect, and a web page that its user opens
 * gets in neither by a request across sites nor by a name of its own that resolves to loopback.
 */
final class LocalOnly implements WebFilter {
    private static final String WHAT_TO_SET = "sortie.security.admin-token (and .operator-token and .viewer-token), or"
            + " spring.security.oauth2.resourceserver.jwt.issuer-uri";

    private final List<String> allowedOrigins;

    LocalOnly(List<String> allowedOrigins) {
        this.allowedOrigins = allowedOrigins;
    }

    static void requireLoopback(Environment environment) {
        requireLoopback(environment, "server.address");
        Integer management = environment.getProperty("management.server.port", Integer.class);
        if (management != null
                && management >= 0
                && (management == 0
                        || !management.equals(environment.getProperty("server.port", Integer.class, 8080)))) {
            requireLoopback(environment, "management.server.address");
        }
    }

    private static void requireLoopback(Environment environment, String setting) {
        InetAddress address =
                Binder.get(environment).bind(setting, InetAddress.class).orElse(null);
        if (address == null || !address.isLoopbackAddress()) {
            throw new FailureAnalyzedException(
                    "Sortie has no credentials, so it will not listen on "
                            + (address == null ? "every address" : address.getHostAddress()) + " (" + setting
                            + "): anyone who reached it could move robots.",
                    "Set " + WHAT_TO_SET + ". Or set " + setting + " to 127.0.0.1.");
        }
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        // The header itself: the request's URI may come from forwarding headers, which a page can set.
        String host = exchange.getRequest().getHeaders().getFirst(HttpHeaders.HOST);
        if (host != null && !isLoopback(host)) {
            return Denials.refuse(
                    HttpStatus.FORBIDDEN,
                    "Without credentials Sortie answers only as localhost or a loopback address. For another Host, set "
                            + WHAT_TO_SET + ".");
        }
        String origin = exchange.getRequest().getHeaders().getOrigin();
        if (origin != null
                && !origin.equalsIgnoreCase("http://" + host)
                && !origin.equalsIgnoreCase("https://" + host)
                && !allowedOrigins.contains(origin)) {
            return Denials.refuse(
                    HttpStatus.FORBIDDEN,
                    "Pages of another Origin may call Sortie only if sortie.security.allowed-origins lists it.");
        }
        return chain.filter(exchange);
    }

    /** Never looks a name up. */
    private static boolean isLoopback(String hostAndPort) {
        String host = hostAndPort.endsWith("]") ? hostAndPort : StringUtils.substringBeforeLast(hostAndPort, ":");
        InetAddress literal = NetUtil.createInetAddressFromIpAddressString(host);
        return literal == null ? host.equalsIgnoreCase("localhost") : literal.isLoopbackAddress();
    }
}
