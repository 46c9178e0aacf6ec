package dev.sortie.treetest;

import dev.sortie.engine.Program;
import dev.sortie.script.Reference;
import dev.sortie.tree.Spelling;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/** The entries and the telemetry that a tree and the rules of its test have a use for. */
final class UsedKeys {
    private static final int LETTERS_FOR_A_TYPO = 4;

    private final Set<String> entries = new TreeSet<>();
    private final Set<String> telemetry = new TreeSet<>();
    private final boolean choosesEntries;

    UsedKeys(Program program, Set<String> namesInRules) {
        choosesEntries = program.choosesEntries();
        entries.addAll(program.mainEntryKeys());
        entries.addAll(program.inputs().required());
        telemetry.addAll(program.telemetryKeys());
        for (String name : namesInRules) {
            if (name.startsWith(Reference.TELEMETRY)) {
                telemetry.add(bare(name));
            } else {
                entries.add(bare(name));
            }
        }
    }

    /** A field of something that is used counts too, as the whole may be passed on, unless it looks misspelt. */
    boolean has(String key, boolean isTelemetry) {
        Set<String> used = isTelemetry ? telemetry : entries;
        String name = isTelemetry ? key : StringUtils.stripStart(key, "@");
        return (choosesEntries && !isTelemetry)
                || used.stream().anyMatch(other -> other.equals(name) || other.startsWith(name + "."))
                || (used.stream().anyMatch(other -> name.startsWith(other + ".")) && nearest(name, used) == null);
    }

    /** For a key that is not used, a sentence that says what was probably meant. Null if nothing is like it. */
    @Nullable
    String advice(String key, boolean isTelemetry) {
        String meant = nearest(bare(key), isTelemetry ? telemetry : entries);
        if (meant != null) {
            return "Did you mean '" + meant + "'?";
        }
        if ((isTelemetry ? entries : telemetry).contains(bare(key))) {
            return isTelemetry
                    ? "It is an entry, so put it under 'blackboard' or 'writes'."
                    : "It is telemetry, so put it under 'telemetry'.";
        }
        return null;
    }

    private static String bare(String key) {
        return Strings.CS.removeStart(StringUtils.stripStart(key, "@"), Reference.TELEMETRY);
    }

    /** Follows a dotted key part by part, so that {@code pose.y} does not pass for a misspelt {@code pose.x}. */
    private static @Nullable String nearest(String key, Set<String> used) {
        if (used.contains(key)) {
            return key;
        }
        String path = "";
        for (String part : StringUtils.split(key, '.')) {
            String before = path;
            Set<String> parts = new TreeSet<>();
            used.stream()
                    .filter(other -> other.startsWith(before))
                    .forEach(other -> parts.add(StringUtils.substringBefore(other.substring(before.length()), '.')));
            if (!parts.contains(part)) {
                // Numbered names are alike on purpose.
                parts.removeIf(other -> !StringUtils.getDigits(other).equals(StringUtils.getDigits(part)));
                String meant = Spelling.nearest(part, parts, Math.max(1, part.length() / LETTERS_FOR_A_TYPO));
                return meant == null ? null : path + meant + StringUtils.substring(key, path.length() + part.length());
            }
            path += part + ".";
        }
        return null;
    }
}
