package dev.sortie.request;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;

/** Reads the times in requests. */
public final class Rfc3339 {
    private Rfc3339() {}

    public static Instant parse(String field, String text) {
        // RFC 3339 allows a space for the T, and a query turns the + of an offset into one.
        String standard = text.strip().replaceFirst("^(.{10}) ", "$1T").replace(' ', '+');
        try {
            OffsetDateTime time = OffsetDateTime.parse(standard);
            if (time.getYear() >= 0 && time.getYear() <= 9999) {
                return time.toInstant();
            }
        } catch (DateTimeParseException e) {
            // Refused below.
        }
        throw new JsonBody.Invalid("'" + field + "' must be a time with its offset, such as 2027-03-01T14:30:00Z.");
    }
}
