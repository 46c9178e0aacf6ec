package dev.sortie.gateway;

import java.util.Locale;

/**
 * How a call ended. Nothing in it holds a credential.
 *
 * @param status of the reply, or zero
 * @param response the reply as a blackboard value. It is empty text if there was none
 * @param message why it did not succeed
 */
public record CallResult(Outcome outcome, int status, Object response, String message) {
    public enum Outcome {
        SUCCEEDED,
        /** The service answered, with another status than 2xx or with a reply that could not be taken. */
        FAILED,
        /** It was sent, and no answer came. */
        UNKNOWN,
        /** No connection could be made, so it was not sent. */
        UNREACHABLE,
        /** Sortie did not try to send it. */
        REFUSED;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static CallResult refused(String reason) {
        return new CallResult(Outcome.REFUSED, 0, "", "not sent: " + reason);
    }

    public static CallResult unreachable(String reason) {
        return new CallResult(Outcome.UNREACHABLE, 0, "", "not sent: " + reason);
    }

    public static CallResult unknown(String reason) {
        return new CallResult(Outcome.UNKNOWN, 0, "", "the call's outcome is unknown: " + reason);
    }
}
