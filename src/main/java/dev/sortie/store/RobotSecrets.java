package dev.sortie.store;

import dev.sortie.common.Json;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Turns a robot's spec into the text that is stored, and back. A spec with a secret is encrypted as a whole, so that
 * nobody can send its token elsewhere by editing the store. Beside it stays what is needed to list the robot.
 */
public final class RobotSecrets {
    /** The option that marks a spec whose secrets cannot be decrypted. Such a robot must not be dialed. */
    public static final String LOCKED = "sortie.locked";

    /** Stands in the adapter's place, so that release 0.1.0 keeps the robot offline instead of dialing it bare. */
    private static final String NO_ADAPTER = "(encrypted by a later release)";

    private static final String ENCRYPTED = "encrypted";
    private static final String PUBLIC = "public";

    /** The built-in adapters refuse a URL with a user or parameters, but a plug-in may take a password there. */
    private static final Pattern CREDENTIALS_IN_URL = Pattern.compile("[@?=]");

    /** Scheme, host and port. An {@code @} after them may mean that they are really a user and part of a password. */
    private static final Pattern SERVER = Pattern.compile(
            "([\\w+.:-]+://)(?:[^/?#]*@)?((?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::\\d+)?)(?:[/?#;][^@]*)?");

    private final Encryption encryption;

    RobotSecrets(Encryption encryption) {
        this.encryption = encryption;
    }

    /** What stays readable of a URL: all of it, or only the server if it may hold a secret. Null if that is unclear. */
    public static @Nullable String publicUrl(String url) {
        if (!CREDENTIALS_IN_URL.matcher(url).find()) {
            return url;
        }
        Matcher server = SERVER.matcher(url);
        return server.matches() ? server.group(1) + server.group(2) : null;
    }

    static boolean isReadable(String stored) {
        JsonNode spec = parse(stored);
        return spec.hasNonNull("token")
                || !spec.path("options").isEmpty()
                || spec.path("tls").hasNonNull("privateKey")
                || spec.path("tls").toString().contains("PRIVATE KEY")
                || hasSecretUrl(spec);
    }

    MissionStore.Group encrypt(MissionStore.Group group) {
        if (group.changes().stream().noneMatch(Change.PutRobot.class::isInstance)) {
            return group;
        }
        return new MissionStore.Group(
                group.lease(),
                group.changes().stream()
                        .flatMap(change -> change instanceof Change.PutRobot put ? encrypt(put) : Stream.of(change))
                        .toList());
    }

    /** A locked spec is never written, since that would destroy what the right key brings back. */
    private Stream<Change> encrypt(Change.PutRobot put) {
        return parse(put.spec()).path("options").has(LOCKED)
                ? Stream.empty()
                : Stream.of(new Change.PutRobot(put.id(), renew(put.spec())));
    }

    /** Encrypts a spec whose secrets are readable or under the previous key. Any other stays as it is. */
    String renew(String stored) {
        JsonNode spec = parse(stored);
        if (spec instanceof ObjectNode envelope && envelope.path(ENCRYPTED).isString()) {
            String before = envelope.path(ENCRYPTED).asString();
            String after = encryption.renew(before);
            return after.equals(before) ? stored : Json.write(envelope.put(ENCRYPTED, after));
        }
        if (!(spec instanceof ObjectNode readable) || !isReadable(stored)) {
            return stored;
        }
        ObjectNode envelope = readable.deepCopy().retain("id").put("adapter", NO_ADAPTER);
        if (hasSecretUrl(spec)) {
            readable.put("url", publicUrl(spec.path("url").asString("")));
        }
        envelope.set(PUBLIC, readable.retain("id", "adapter", "url"));
        return Json.write(envelope.put(ENCRYPTED, encryption.encrypt(stored)));
    }

    /** The spec as it was given or, without the right key, its public part marked as {@link #LOCKED}. */
    String decrypt(String stored) {
        JsonNode envelope = parse(stored);
        if (!envelope.path(ENCRYPTED).isString() || !(envelope.path(PUBLIC) instanceof ObjectNode known)) {
            return stored;
        }
        String spec = encryption.decrypt(envelope.path(ENCRYPTED).asString());
        return spec != null && parse(spec).path("id").equals(known.path("id"))
                ? spec
                : Json.write(known.putPOJO("options", Map.of(LOCKED, "true")));
    }

    private static boolean hasSecretUrl(JsonNode spec) {
        return CREDENTIALS_IN_URL.matcher(spec.path("url").toString()).find();
    }

    /** A damaged spec passes unchanged, and is reported when its shard is loaded. */
    private static JsonNode parse(String text) {
        try {
            return Json.read(text, JsonNode.class);
        } catch (JacksonException damaged) {
            return JsonNodeFactory.instance.missingNode();
        }
    }
}
