package dev.sortie.simulation;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.common.Refusal;
import dev.sortie.engine.nodes.http.HttpRequest;
import dev.sortie.engine.nodes.http.RequestParts;
import dev.sortie.script.Values;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Makes a scripted {@link HttpRequest} end as it would in a mission: in time, with both outputs, and by its status. */
public final class ScriptedCall {
    public static final double OK = 200;
    public static final double NO_REPLY = 0;

    private static final int HIGHEST_STATUS = 999;

    private ScriptedCall() {}

    /** Throws {@link Refusal} if no reply can have this status. */
    public static double status(Object given) {
        double status = Values.number(given);
        if (!Values.isWhole(status) || (status != NO_REPLY && (status < 100 || status > HIGHEST_STATUS))) {
            throw Refusal.invalid(
                    "The output 'status' of an HttpRequest has three digits, or is 0 for no reply. It cannot be "
                            + Values.describe(given) + ".");
        }
        return status;
    }

    public static boolean isSuccess(double status) {
        return status >= 200 && status < 300;
    }

    public static Map<String, @Nullable Object> outputs(double status, @Nullable Object response) {
        Map<String, @Nullable Object> outputs = new TreeMap<>();
        outputs.put(HttpRequest.STATUS, status);
        outputs.put(HttpRequest.RESPONSE, status == NO_REPLY ? "" : requireNonNullElse(response, ""));
        return outputs;
    }

    static Scenario.ActionRun of(Scenario.ActionRun script, Map<String, Object> inputs) {
        RequestParts request = RequestParts.of(inputs);
        Object given = script.outputs().get(HttpRequest.STATUS);
        double status = given != null ? status(given) : script.succeeds() ? OK : NO_REPLY;
        if (request.timeoutMs() > 0 && script.ms() > request.timeoutMs()) {
            String message = "the call's outcome is unknown: " + request.service() + " did not answer: the timeout of "
                    + request.timeoutMs() + " ms ran out";
            return new Scenario.ActionRun(
                    request.timeoutMs(), false, outputs(NO_REPLY, null), message, script.stopMs());
        }
        Object response = script.outputs().get(HttpRequest.RESPONSE);
        if (given == null && status == NO_REPLY && response != null) {
            throw Refusal.invalid(
                    "A failed HttpRequest has a 'response' only if the service has answered. Give it the output status too.");
        }
        boolean explains = script.message().isEmpty() && status != NO_REPLY && !isSuccess(status);
        return new Scenario.ActionRun(
                script.ms(),
                script.succeeds() && isSuccess(status),
                outputs(status, response),
                explains ? request.service() + " answered " + Values.text(status) : script.message(),
                script.stopMs());
    }
}
