package dev.sortie.api.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.EnumMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.diagnostics.FailureAnalyzedException;

/** The configured bearer tokens. A caller who shows one is named after its role. */
final class Tokens {
    private static final Logger LOG = LoggerFactory.getLogger(Tokens.class);
    private static final Pattern FITS_A_HEADER = Pattern.compile("[ -~]+");
    private static final int HARD_TO_GUESS = 16;

    private final Map<Role, byte[]> tokens = new EnumMap<>(Role.class);

    Tokens(SecuritySettings settings) {
        for (Role role : Role.values()) {
            String token = settings.token(role);
            if (!token.isEmpty()) {
                check("sortie.security." + role + "-token", token);
                tokens.put(role, token.getBytes(UTF_8));
            }
        }
    }

    private void check(String setting, String token) {
        String action = "Give each role a random token of its own, such as the output of: openssl rand -hex 24";
        if (!FITS_A_HEADER.matcher(token).matches()) {
            throw new FailureAnalyzedException(setting + " has a character that is not printable ASCII.", action);
        }
        Caller twin = find(token);
        if (twin != null) {
            throw new FailureAnalyzedException(setting + " is the same as the " + twin.role() + " token.", action);
        }
        if (token.length() < HARD_TO_GUESS) {
            LOG.warn("{} is short enough to be guessed. {}", setting, action);
        }
    }

    boolean isEmpty() {
        return tokens.isEmpty();
    }

    @Nullable
    Caller find(String shown) {
        byte[] bytes = shown.getBytes(UTF_8);
        for (Map.Entry<Role, byte[]> token : tokens.entrySet()) {
            // Takes a time that depends on the first argument's length alone.
            if (MessageDigest.isEqual(bytes, token.getValue())) {
                return new Caller(token.getKey().toString(), token.getKey(), null);
            }
        }
        return null;
    }
}
