package dev.sortie.api.security;

import static org.springframework.http.HttpMethod.GET;
import static org.springframework.http.HttpMethod.HEAD;
import static org.springframework.http.HttpMethod.PATCH;
import static org.springframework.http.HttpMethod.POST;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpMethod;
import org.springframework.http.server.PathContainer;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;

/** The role that each request needs. The first rule that matches decides, and what none matches is for admins alone. */
public final class Routes {
    private record Rule(
            HttpMethod method, PathPattern path, @Nullable Role role) {}

    private static final List<Rule> RULES = Stream.of(
                    rules(GET, null, "/", "/favicon.ico", "/console/**", "/webjars/**", "/whoami"),
                    rules(GET, null, "/docs", "/swagger-ui/**", "/openapi/**", "/openapi.yaml"),
                    rules(GET, null, "/actuator/health/**"),
                    rules(GET, Role.VIEWER, "/actuator", "/actuator/prometheus", "/actuator/info"),
                    // Any other endpoint that gets exposed, such as a heap dump, may show secrets.
                    rules(GET, Role.ADMIN, "/actuator/**"),
                    rules(GET, Role.VIEWER, "/**"),
                    rules(
                            POST,
                            Role.VIEWER,
                            "/trees/validate",
                            "/simulations",
                            "/explorations",
                            "/missions/{id}/replay"),
                    rules(POST, Role.OPERATOR, "/missions/**", "/robots/{id}/release", "/resources/{name}/release"),
                    rules(
                            POST,
                            Role.OPERATOR,
                            "/robots/{id}/hold",
                            "/robots/{id}/drain",
                            "/robots/{id}/resume",
                            "/fleet/hold",
                            "/fleet/resume"),
                    rules(HttpMethod.PUT, Role.OPERATOR, "/missions/{id}/tree"),
                    rules(PATCH, Role.OPERATOR, "/missions/**"))
            .flatMap(rules -> rules)
            .toList();

    private Routes() {}

    private static Stream<Rule> rules(HttpMethod method, @Nullable Role role, String... paths) {
        return Stream.of(paths).map(path -> new Rule(method, PathPatternParser.defaultInstance.parse(path), role));
    }

    /** Null where anyone may ask. */
    static @Nullable Role needed(ServerHttpRequest request) {
        return needed(
                request.getMethod().equals(HEAD) ? GET : request.getMethod(),
                request.getPath().pathWithinApplication());
    }

    /** The same for a route's path, such as {@code /missions/{id}}. */
    public static @Nullable Role needed(HttpMethod method, String path) {
        return needed(method, PathContainer.parsePath(path));
    }

    private static @Nullable Role needed(HttpMethod method, PathContainer path) {
        for (Rule rule : RULES) {
            if (rule.method().equals(method) && rule.path().matches(path)) {
                return rule.role();
            }
        }
        return Role.ADMIN;
    }
}
