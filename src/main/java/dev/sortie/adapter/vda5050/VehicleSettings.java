package dev.sortie.adapter.vda5050;

import static dev.sortie.layout.Lenient.items;
import static java.util.Objects.requireNonNullElse;

import dev.sortie.adapter.net.Endpoint;
import dev.sortie.layout.Layouts;
import dev.sortie.layout.Lenient;
import dev.sortie.robot.RobotSpec;
import dev.sortie.script.Values;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A vehicle's url and options, checked.
 *
 * @param topicRoot the levels that all its topics begin with
 * @param actions declarations that take the place of the factsheet's
 * @param cancelMillis null unless the options give it
 */
record VehicleSettings(
        Endpoint broker,
        String manufacturer,
        String serialNumber,
        String version,
        String topicRoot,
        @Nullable String username,
        @Nullable String layout,
        @Nullable String vehicleType,
        List<DeclaredAction> actions,
        boolean legacyNames,
        long pollMillis,
        int releaseNodes,
        @Nullable Long cancelMillis) {
    /** The standard has a vehicle report at least every 30 s. */
    static final long SILENCE_MILLIS = 35_000;

    static final Pattern VERSION = Pattern.compile("(2\\.[01]|3\\.0)\\.\\d{1,3}");

    private static final Pattern LEVEL = Pattern.compile("[^/+#$\\p{Cc}\\p{Cs}]{1,200}");
    private static final int MAX_LOGIN_LENGTH = 8192;
    private static final List<String> OPTIONS = List.of(
            "manufacturer",
            "serialNumber",
            "version",
            "username",
            "topicPrefix",
            "layout",
            "vehicleType",
            "actions",
            "legacyNames",
            "pollMs",
            "releaseNodes",
            "cancelMs");

    /** Throws {@link IllegalArgumentException} with a message for the user. */
    static VehicleSettings of(RobotSpec robot) {
        Map<String, String> options = options(robot);
        String version = options.getOrDefault("version", "");
        require(VERSION.matcher(version).matches(), "The option version must be 2.0.0, 2.1.0 or 3.0.0.");
        String manufacturer = level("manufacturer", options.get("manufacturer"));
        String serialNumber = level("serialNumber", options.get("serialNumber"));
        String prefix = options.getOrDefault("topicPrefix", version.startsWith("3") ? "vda5050/v3" : "uagv/v2");
        require(prefix.length() <= 200, "The option topicPrefix may have up to 200 characters.");
        Stream.of(prefix.split("/", -1)).forEach(level -> level("topicPrefix, between its slashes,", level));
        String username = options.get("username");
        require(
                robot.token() == null || username != null,
                "The token is the broker's password, and needs the option username.");
        require(
                StringUtils.length(username) + StringUtils.length(robot.token()) <= MAX_LOGIN_LENGTH,
                "The username and the token may have up to 8,192 characters together.");
        String layout = options.get("layout");
        require(
                layout == null || Layouts.NAME.matcher(layout).matches(),
                "The option layout must be the name of a layout, which PUT /layouts/{name} stores.");
        // The schema of 2.0.0 has allowedDeviationXy, and a common library for it needs both legacy names.
        String legacyNames = options.getOrDefault("legacyNames", String.valueOf(version.startsWith("2.0")));
        require(legacyNames.matches("true|false"), "The option legacyNames must be true or false.");
        long poll = count(options, "pollMs", 1000, 0, 30_000);
        require(poll == 0 || poll >= 100, "The option pollMs must be 0, or at least 100.");
        return new VehicleSettings(
                broker(robot),
                manufacturer,
                serialNumber,
                version,
                String.join("/", prefix, manufacturer, serialNumber),
                username,
                layout,
                options.get("vehicleType"),
                actions(options.getOrDefault("actions", "[]")),
                Boolean.parseBoolean(legacyNames),
                poll,
                (int) count(options, "releaseNodes", 3, 1, 1000),
                options.containsKey("cancelMs") ? Long.valueOf(count(options, "cancelMs", 0, 2000, 3_600_000)) : null);
    }

    boolean isVersion3() {
        return version.startsWith("3");
    }

    /** Spring hands over the keys of a configuration as they were written, so serial-number is serialNumber too. */
    private static Map<String, String> options(RobotSpec robot) {
        Map<String, String> options = new HashMap<>();
        robot.options()
                .forEach((key, value) -> options.put(
                        OPTIONS.stream()
                                .filter(StringUtils.replaceChars(key, "-_.", "")::equalsIgnoreCase)
                                .findFirst()
                                .orElseThrow(() -> new IllegalArgumentException("The adapter vda5050 has no option "
                                        + Values.describe(key) + ", only " + String.join(", ", OPTIONS) + ".")),
                        value.strip()));
        options.values().removeIf(String::isEmpty);
        return options;
    }

    private static Endpoint broker(RobotSpec robot) {
        String url = requireNonNullElse(robot.url(), "").strip();
        Endpoint given = Endpoint.parse(url, "mqtt");
        require(given.path().isEmpty(), "The url may not have a path. The option topicPrefix sets the topics.");
        int port = url.matches(".*:\\d+/*") ? given.port() : given.secure() ? 8883 : 1883;
        return new Endpoint(given.secure(), given.host(), port, "");
    }

    private static List<DeclaredAction> actions(String json) {
        String expected = "The option actions must be JSON text: a list of actions as a factsheet declares them";
        JsonNode list;
        try {
            list = Lenient.parse(json);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(expected + "; " + e.getMessage(), e);
        }
        List<DeclaredAction> actions = items(list).map(DeclaredAction::read).toList();
        require(list.isArray(), expected + ".");
        require(
                actions.stream().allMatch(DeclaredAction::isUsable),
                expected
                        + ", each with an actionType and with NODE or INSTANT among its actionScopes. Sortie keeps cancelOrder and the requests to itself.");
        return actions;
    }

    private static String level(String option, @Nullable String value) {
        if (value == null || !LEVEL.matcher(value).matches()) {
            throw new IllegalArgumentException(
                    "The option " + option + " must have 1 to 200 characters, and none of / + # $.");
        }
        return value;
    }

    private static long count(Map<String, String> options, String option, long absent, long least, long most) {
        long value = options.containsKey(option) ? NumberUtils.toLong(options.get(option), -1) : absent;
        require(
                value >= least && value <= most,
                "The option " + option + " must be a whole number from " + least + " to " + most + ".");
        return value;
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
