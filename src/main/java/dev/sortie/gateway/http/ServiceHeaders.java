package dev.sortie.gateway.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.adapter.net.RobotTokens;
import dev.sortie.common.Json;
import dev.sortie.engine.nodes.http.RequestHeaders;
import dev.sortie.script.ScriptException;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The headers that the configuration adds to each call to a service. It keeps their values out of what comes back. */
final class ServiceHeaders {
    private static final String MASK = "***";
    private static final String AUTHORIZATION = "authorization";

    /** A shorter value, such as a version, would be found by chance in any reply. */
    private static final int SHORTEST_SECRET = 6;

    private static final Set<String> PUBLIC = Set.of("accept", "accept-language", "content-type", "user-agent");

    private final Map<String, String> headers;
    private final Set<String> names;

    /** Longest first, so that a part of a secret is not masked in place of the whole. */
    private final List<String> secrets;

    ServiceHeaders(@Nullable String token, Map<String, String> configured) {
        Map<String, String> given = new LinkedHashMap<>();
        // Spring turns each underscore of an environment variable into a dot.
        configured.forEach((name, value) -> given.put(name.replace('.', '-'), value.strip()));
        headers = RequestHeaders.of(given);
        List<String> values = new ArrayList<>();
        headers.forEach((name, value) -> {
            if (!PUBLIC.contains(RequestHeaders.canonical(name))) {
                // The second is the credential behind a scheme such as Basic.
                Stream.of(value, StringUtils.substringAfterLast(value, ' '))
                        .filter(secret -> secret.length() >= SHORTEST_SECRET)
                        .forEach(values::add);
            }
        });
        names = headers.keySet().stream().map(RequestHeaders::canonical).collect(Collectors.toCollection(HashSet::new));
        if (token != null) {
            if (!names.add(AUTHORIZATION)) {
                throw new IllegalArgumentException("Give either a token or an Authorization header, not both.");
            }
            headers.put(AUTHORIZATION, RobotTokens.header(token));
            values.add(token);
        }
        secrets = values.stream()
                .flatMap(ServiceHeaders::spellings)
                .distinct()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
    }

    /** A tree's headers with these. Throws {@link ScriptException} if the tree gives one of them. */
    HttpHeaders with(Map<String, String> ofTree) {
        HttpHeaders all = new DefaultHttpHeaders();
        ofTree.forEach((name, value) -> {
            if (names.contains(RequestHeaders.canonical(name))) {
                throw new ScriptException("the service's configuration sets the header " + name + ", so a tree cannot");
            }
            all.set(name, value);
        });
        headers.forEach(all::set);
        return all;
    }

    /** For a text from the service, which may echo its request. */
    String mask(String text) {
        String masked = text;
        for (String secret : secrets) {
            masked = masked.replace(secret, MASK);
        }
        return masked;
    }

    private static Stream<String> spellings(String secret) {
        String json = StringUtils.chop(Json.write(secret).substring(1));
        return Stream.of(secret, json, json.replace("/", "\\/"), URLEncoder.encode(secret, UTF_8));
    }
}
