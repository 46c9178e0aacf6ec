package dev.sortie.adapter.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Robots' bearer tokens. */
public final class RobotTokens {
    private static final String SCHEME = "Bearer ";
    private static final Pattern ALLOWED = Pattern.compile("[!-~]{1,4096}");

    private RobotTokens() {}

    public static void check(@Nullable String token) {
        if (token != null && !ALLOWED.matcher(token).matches()) {
            throw new IllegalArgumentException("The token must be 1 to 4,096 ASCII characters, without spaces.");
        }
    }

    /** The value of the Authorization header. */
    public static String header(String token) {
        return SCHEME + token;
    }

    /** Compares in a time that depends only on the header's length, so that timing does not reveal the token. */
    public static boolean matches(@Nullable String header, String token) {
        return header != null
                && header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
                && MessageDigest.isEqual(header.substring(SCHEME.length()).getBytes(UTF_8), token.getBytes(UTF_8));
    }

    /** Masks the token in a text from a robot, which may echo its request. */
    public static String hide(@Nullable String token, String text) {
        return token == null ? text : text.replace(token, "***");
    }
}
