package dev.sortie.api;

import dev.sortie.model.OutcomeGroup;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Statistics as RFC 4180 CSV. */
final class OutcomeCsv {
    /** A spreadsheet takes these for a formula, a number, a truth value or a date, even between quotes. */
    private static final Pattern NOT_TAKEN_AS_TEXT = Pattern.compile(
            "\\P{L}.*|(true|false)\\s*|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}[ ./-]*\\d[\\d ,./-]*",
            Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

    private OutcomeCsv() {}

    static String write(List<OutcomeGroup> groups) {
        return groups.stream()
                .map(group -> Stream.of(
                                text(group.key()),
                                group.succeeded(),
                                group.failed(),
                                group.canceled(),
                                group.medianMs(),
                                group.p95Ms())
                        .map(cell -> Objects.toString(cell, ""))
                        .collect(Collectors.joining(",", "", "\r\n")))
                .collect(Collectors.joining("", "key,succeeded,failed,canceled,medianMs,p95Ms\r\n", ""));
    }

    private static String text(@Nullable String key) {
        return key == null
                ? ""
                : "\"" + (NOT_TAKEN_AS_TEXT.matcher(key).matches() ? "'" : "") + key.replace("\"", "\"\"") + "\"";
    }
}
