package dev.sortie.tree.xml;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.script.Values;
import dev.sortie.tree.Dialect;
import dev.sortie.tree.NodeKind;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Rewrites what BehaviorTree.CPP 3 spells differently. Old names that cannot be misread are taken in any file. */
public final class Version3 {
    static final String SUBTREE_PLUS = "SubTreePlus";
    static final String SHARED = "__shared_blackboard";
    static final Set<String> THRESHOLDS = Set.of("success_threshold", "failure_threshold", "threshold");

    private static final Pattern NAME = Pattern.compile("=|@?[\\p{L}\\p{N}_./-]+");

    private final Format format;
    private final Predicate<String> namesTree;
    private final Predicate<String> isLiteral;
    private final Findings findings;

    private Version3(Format format, Predicate<String> namesTree, Predicate<String> isLiteral, Findings findings) {
        this.isLiteral = isLiteral;
        this.format = format;
        this.namesTree = namesTree;
        this.findings = findings;
    }

    /**
     * {@code namesTree} accepts a tag that is a tree's ID and not a node type. Version 3 reads such a tag as a SubTree.
     */
    public static void translate(
            TreeFile file, Format format, Predicate<String> namesTree, Dialect dialect, Findings findings) {
        Set<String> keys = format == Format.VERSION_4 ? Set.of() : Format.keysIn(file);
        Predicate<String> isLiteral =
                value -> dialect == Dialect.CURRENT && !keys.contains(value) && !mayNameEntry(value);
        for (Element tree : file.trees()) {
            Predicate<String> namesOther = namesTree.and(tag -> !tag.equals(tree.attribute("ID")));
            tree.forEachBelow(new Version3(format, namesOther, isLiteral, findings)::translate);
        }
        // Version 3 never reads a subtree's model, so its defaults do not apply.
        file.declarations()
                .removeIf(model -> model.tag.equals(SUBTREE_PLUS) || (format == Format.VERSION_3 && model.isSubtree()));
    }

    private static boolean mayNameEntry(String value) {
        String bare = value.strip();
        return NAME.matcher(bare).matches()
                && bare.codePoints().anyMatch(c -> Character.isLetter(c) || c == '_' || c == '=')
                && Values.parseNumber(bare) == null
                && Values.parseBoolean(bare) == null;
    }

    private void translate(Element node) {
        boolean old = format != Format.VERSION_4;
        if (old && node.children.isEmpty() && NodeKind.ofTag(node.tag) == null && namesTree.test(node.tag)) {
            node.attributes.put("ID", node.tag);
            node.tag = NodeKind.SUBTREE.tag();
        }
        if (node.tag.equals(SUBTREE_PLUS)) {
            node.tag = NodeKind.SUBTREE.tag();
            rename(node, "__autoremap", Element.AUTOREMAP);
        } else if (node.isSubtree()) {
            subtree(node, old);
        } else {
            switch (requireNonNullElse(node.type(), "")) {
                case "RetryUntilSuccesful" -> retype(node, "RetryUntilSuccessful");
                case "SequenceStar" -> retype(node, old ? "SequenceStar" : "SequenceWithMemory");
                case "Parallel" -> parallel(node);
                case "SetBlackboard" -> setBlackboard(node);
                default -> {}
            }
        }
    }

    private void subtree(Element node, boolean old) {
        boolean shared = node.flag(SHARED, findings);
        node.attributes.remove(SHARED);
        if (shared && old) {
            share(node);
        } else if (shared) {
            findings.warning(
                    "version-3",
                    node.place(),
                    SHARED + " has no effect in a file of version 4. Write _autoremap=\"true\".");
        } else if (old) {
            node.attributes
                    .entrySet()
                    .removeIf(port ->
                            Element.isPort(port.getKey()) && port.getValue().isBlank());
            node.attributes.replaceAll((name, value) -> Format.isBareRemapping(name, value) && !isLiteral.test(value)
                    ? remapping(node, name, value)
                    : value);
        }
    }

    private void share(Element node) {
        List<String> ignored = node.attributes.keySet().stream()
                .filter(name -> Element.isPort(name) && node.attribute(name) != null)
                .toList();
        if (!ignored.isEmpty()) {
            findings.warning(
                    "version-3",
                    node.place(),
                    "With " + SHARED + ", version 3 ignores the port '" + ignored.get(0)
                            + "' and any other, and so does Sortie. Set the entries before the subtree.");
        }
        node.attributes.keySet().removeIf(Element::isPort);
        node.attributes.put(Element.AUTOREMAP, "true");
    }

    private String remapping(Element node, String name, String value) {
        if (format == Format.UNKNOWN) {
            findings.warning(
                    "version-3",
                    node.place(),
                    "The file names no format, so '" + name + "' is given the entry " + Values.describe(value)
                            + ", as in version 3. If it is meant as text, add " + Format.ATTRIBUTE
                            + "=\"4\" to <root>; if not, put it in braces.");
        }
        return "{" + value + "}";
    }

    private static void parallel(Element node) {
        // With the single threshold of the oldest files, it fails only once success is out of reach.
        if (node.attribute("threshold") != null && node.attribute("failure_threshold") == null) {
            node.attributes.putIfAbsent("failure_count", "-1");
        }
        rename(node, "success_threshold", "success_count");
        rename(node, "failure_threshold", "failure_count");
        rename(node, "threshold", "success_count");
    }

    /** Version 3 writes the entry in braces, where version 4 would read the key from it. */
    private void setBlackboard(Element node) {
        if (format == Format.VERSION_3) {
            node.attributes.computeIfPresent(
                    "output_key", (name, key) -> requireNonNullElse(Element.bracedKey(key), key));
        }
    }

    private static void retype(Element node, String type) {
        if (NodeKind.ofTag(node.tag) == null) {
            node.tag = type;
        } else {
            node.attributes.put("ID", type);
        }
    }

    /** Leaves the old name if both are given, so that it is refused as an unknown port. */
    private static void rename(Element node, String from, String to) {
        if (node.attributes.containsKey(from) && !node.attributes.containsKey(to)) {
            node.attributes.put(to, node.attributes.remove(from));
        }
    }
}
