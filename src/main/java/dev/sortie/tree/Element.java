package dev.sortie.tree;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An XML element. Mutable, so that an older format can be translated in place. */
final class Element {
    final String file;
    final int line;
    final Map<String, String> attributes = new LinkedHashMap<>(4);
    final List<Element> children = new ArrayList<>();
    String tag;
    String text = "";

    Element(String tag, String file, int line) {
        this.tag = tag;
        this.file = file;
        this.line = line;
    }

    /** The attribute's value. Editors write an empty one for a field that was left blank. */
    @Nullable
    String attribute(String name) {
        String value = attributes.get(name);
        return value == null || value.isBlank() ? null : value;
    }

    /** Whether an attribute of a node is a port. */
    static boolean isPort(String attribute) {
        return !attribute.startsWith("_") && !attribute.equals("ID") && !attribute.equals("name");
    }

    boolean isSubtree() {
        return tag.equals(NodeKind.SUBTREE.tag()) || tag.equals(Version3.SUBTREE_PLUS);
    }

    /** The node type or the subtree that this stands for, by its tag or its ID. */
    @Nullable
    String type() {
        return isSubtree() || NodeKind.ofTag(tag) != null ? attribute("ID") : tag;
    }

    void forEachBelow(Consumer<Element> action) {
        for (Element child : children) {
            action.accept(child);
            child.forEachBelow(action);
        }
    }

    Place place() {
        return new Place(file, line, requireNonNullElse(attribute("name"), requireNonNullElse(attribute("ID"), tag)));
    }
}
