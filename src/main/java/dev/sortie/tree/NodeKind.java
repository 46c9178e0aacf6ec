package dev.sortie.tree;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The five kinds of node, with the tags that name them in a file. */
public enum NodeKind {
    ACTION("Action"),
    CONDITION("Condition"),
    CONTROL("Control"),
    DECORATOR("Decorator"),
    SUBTREE("SubTree");

    private static final NodeKind[] ALL = values();

    private final String tag;

    NodeKind(String tag) {
        this.tag = tag;
    }

    public static @Nullable NodeKind ofTag(String tag) {
        for (NodeKind kind : ALL) {
            if (kind.tag.equals(tag)) {
                return kind;
            }
        }
        return null;
    }

    public String tag() {
        return tag;
    }

    @JsonValue
    public String label() {
        return tag.toLowerCase(Locale.ROOT);
    }

    public boolean isLeaf() {
        return this == ACTION || this == CONDITION;
    }
}
