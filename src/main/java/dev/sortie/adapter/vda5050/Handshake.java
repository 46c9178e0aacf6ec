package dev.sortie.adapter.vda5050;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The beginning of a connection: asks for the state and the factsheet, and says why the vehicle cannot be driven yet. */
final class Handshake {
    private static final long FACTSHEET_MILLIS = 2000;
    private static final long RETRY_MILLIS = 3000;
    private static final long SILENT_MILLIS = 1500;
    private static final int MOST_SUGGESTED = 5;

    private final VehicleProfile profile;
    private final VehicleSettings settings;
    private final Outbox outbox;
    private final Planner planner;
    private final Executor loop;
    private final Supplier<CompletableFuture<List<String>>> knownVehicles;
    private final Consumer<String> explain;
    private final long begunAt;
    private long askedAt;
    private long requestHeaderId;
    private long firstStateAt = Outbox.NEVER;
    private long checkAt;
    private boolean layoutFits;
    private boolean surveyed;
    private String connectionState = "";
    private String others = "";
    private String problem = "";

    Handshake(
            VehicleProfile profile,
            Outbox outbox,
            Planner planner,
            Executor loop,
            Supplier<CompletableFuture<List<String>>> knownVehicles,
            Consumer<String> explain,
            long now) {
        this.profile = profile;
        this.outbox = outbox;
        this.planner = planner;
        this.loop = loop;
        this.knownVehicles = knownVehicles;
        this.explain = explain;
        settings = profile.settings;
        begunAt = now;
        checkAt = now;
        layoutFits = settings.layout() == null;
        ask(now);
    }

    static String offline(String connectionState) {
        return "the vehicle's connection to the broker is " + StringUtils.abbreviate(connectionState, 30);
    }

    /** The word from its connection topic. Any state overrides it, as some vehicles do not say when they are back. */
    void announced(String state, boolean retained, long now) {
        connectionState = state;
        if (!retained && state.equals("ONLINE")) {
            ask(now);
        }
    }

    /** Why the attempt should end, or null. */
    @Nullable
    String whyGivenUp(long now) {
        return now - begunAt < VehicleSettings.SILENCE_MILLIS ? null : StringUtils.defaultIfEmpty(problem, silence());
    }

    /** Whether the first report can be made. {@code then} is run when that may have changed. */
    boolean isComplete(@Nullable VehicleState state, long now, Runnable then) {
        if (state == null) {
            awaitState(now);
            return false;
        }
        firstStateAt = Math.min(firstStateAt, now);
        String mistake = mistake(state);
        if (mistake != null) {
            say(mistake);
            return false;
        }
        // An order that is under way must be within reach of a cancel, whatever is wrong with the layout.
        boolean underWay = OrderKey.parse(state.orderId()) != null && state.whyNotReady() != null;
        if (!layoutFits && !underWay && now >= checkAt) {
            checkLayout(state, now, then);
        }
        return (layoutFits || underWay) && (profile.hasOwnFactsheet() || now - firstStateAt >= FACTSHEET_MILLIS);
    }

    private void ask(long now) {
        askedAt = now;
        requestHeaderId = outbox.request("stateRequest");
        outbox.request("factsheetRequest");
    }

    private void awaitState(long now) {
        if (settings.pollMillis() > 0 && now - askedAt >= RETRY_MILLIS) {
            ask(now);
        }
        if (now - begunAt < SILENT_MILLIS) {
            return;
        }
        if (!surveyed && connectionState.isEmpty()) {
            surveyed = true;
            var unused = knownVehicles.get().thenAcceptAsync(roots -> others = suggest(roots), loop);
        }
        say(silence());
    }

    private @Nullable String mistake(VehicleState state) {
        String spoken = state.version();
        boolean named = VehicleSettings.VERSION.matcher(spoken).matches();
        if (named && !spoken.regionMatches(0, settings.version(), 0, "2.0".length())) {
            return "the vehicle speaks version " + spoken + ", but the option version is " + settings.version();
        }
        List<VehicleError> unread = state.errors().stream()
                .filter(error -> error.rejectsInstantMessage(requestHeaderId))
                .toList();
        return unread.isEmpty()
                ? null
                : VehicleError.explain(
                        "the vehicle cannot read Sortie's instant actions, so it could not be stopped; check the options version and legacyNames",
                        unread);
    }

    private void checkLayout(VehicleState state, long now, Runnable then) {
        checkAt = Outbox.NEVER;
        var unused = planner.checkLayout(state)
                .whenCompleteAsync(
                        (fits, failure) -> {
                            // If the store is away, the vehicle is still needed for its telemetry and for stops.
                            String refusal = failure == null ? null : Planner.refusal(failure);
                            layoutFits = refusal == null;
                            checkAt = now + RETRY_MILLIS;
                            if (refusal != null) {
                                say(refusal);
                            }
                            then.run();
                        },
                        loop);
    }

    private String silence() {
        if (connectionState.isEmpty()) {
            return "no vehicle answers under the topic " + settings.topicRoot()
                    + "; check the options manufacturer, serialNumber, version and topicPrefix" + others;
        }
        return connectionState.equals("ONLINE")
                ? "the vehicle is online, but has sent no state yet; if it sends none within 30 s, check the option version"
                        + " and this user's rights on the broker"
                : offline(connectionState);
    }

    /** The vehicles whose topics have the most levels in common with this one's come first. */
    private String suggest(List<String> roots) {
        List<String> levels =
                List.of(settings.topicRoot().toLowerCase(Locale.ROOT).split("/", -1));
        String serial = "/" + levels.get(levels.size() - 1);
        return roots.isEmpty()
                ? ". No vehicle has announced itself on this broker"
                : roots.stream()
                        .sorted(Comparator.comparing((String root) ->
                                        !root.toLowerCase(Locale.ROOT).endsWith(serial))
                                .thenComparingLong(root -> -levels.stream()
                                        .filter(root.toLowerCase(Locale.ROOT)::contains)
                                        .count()))
                        .limit(MOST_SUGGESTED)
                        .collect(Collectors.joining(
                                ", ", ". This broker has ", roots.size() > MOST_SUGGESTED ? " and more" : ""));
    }

    private void say(String reason) {
        if (!reason.equals(problem)) {
            problem = reason;
            explain.accept(reason);
        }
    }
}
