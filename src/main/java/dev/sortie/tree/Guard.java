package dev.sortie.tree;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The scripts that any node may carry. */
public enum Guard {
    FAILURE_IF("_failureIf"),
    SUCCESS_IF("_successIf"),
    SKIP_IF("_skipIf"),
    WHILE("_while"),
    ON_SUCCESS("_onSuccess"),
    ON_FAILURE("_onFailure"),
    POST("_post"),
    ON_HALTED("_onHalted");

    public static final Map<String, Guard> BY_ATTRIBUTE =
            Stream.of(values()).collect(Collectors.toUnmodifiableMap(Guard::attribute, guard -> guard));

    private final String attribute;

    Guard(String attribute) {
        this.attribute = attribute;
    }

    public String attribute() {
        return attribute;
    }
}
