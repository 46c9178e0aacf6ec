package dev.sortie.api.security;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What a caller may do. Each role includes those before it. */
public enum Role {
    VIEWER,
    OPERATOR,
    ADMIN;

    boolean includes(Role other) {
        return compareTo(other) >= 0;
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
