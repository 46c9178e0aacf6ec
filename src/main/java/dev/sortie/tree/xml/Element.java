package dev.sortie.tree.xml;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.script.Values;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.Place;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An XML element. Mutable, so that an older format can be translated in place. */
public final class Element {
    /** The attribute by which a subtree shares all entries with its parent. */
    public static final String AUTOREMAP = "_autoremap";

    public static final String REPEATABLE = "repeatable";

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

    /** The root of a new file of version 4. */
    static Element root() {
        Element root = new Element("root", "", 1);
        root.attributes.put(Format.ATTRIBUTE, Format.VERSION_4.declaration());
        return root;
    }

    Element addChild(String childTag) {
        Element child = new Element(childTag, file, line);
        children.add(child);
        return child;
    }

    /** A copy without content, and with only these of its attributes. */
    public Element withOnly(Collection<String> names) {
        Element copy = new Element(tag, file, line);
        copy.attributes.putAll(attributes);
        copy.attributes.keySet().retainAll(names);
        return copy;
    }

    public String file() {
        return file;
    }

    public int line() {
        return line;
    }

    public String tag() {
        return tag;
    }

    public Map<String, String> attributes() {
        return attributes;
    }

    public List<Element> children() {
        return children;
    }

    /** The attribute's value. Editors write an empty one for a field that was left blank. */
    @Nullable
    public String attribute(String name) {
        String value = attributes.get(name);
        return value == null || value.isBlank() ? null : value;
    }

    /** The value of a boolean attribute. It is false if left out, and also after an error for any other text. */
    public boolean flag(String name, Findings findings) {
        String value = attribute(name);
        Boolean flag = value == null ? Boolean.FALSE : Values.parseBoolean(value.strip());
        if (flag == null) {
            findings.error("bad-value", place(), name + " is " + Values.describe(value) + ", not true or false.");
        }
        return flag != null && flag;
    }

    /** Whether a declaration has the safety mark. */
    public boolean isSafetyCondition(Findings findings) {
        return flag("safety", findings) || flag("_safety", findings);
    }

    public boolean isUnrepeatable(Findings findings) {
        return attribute(REPEATABLE) != null && !flag(REPEATABLE, findings);
    }

    /** The key in an attribute value of the form {@code {key}}, or null for any other value. */
    public static @Nullable String bracedKey(String value) {
        String bare = value.strip();
        boolean braced = bare.length() > 2 && bare.startsWith("{") && bare.endsWith("}");
        return braced ? bare.substring(1, bare.length() - 1).strip() : null;
    }

    /** Whether an attribute of a node is a port. */
    public static boolean isPort(String attribute) {
        return !attribute.startsWith("_") && !attribute.equals("ID") && !attribute.equals("name");
    }

    public boolean isSubtree() {
        return tag.equals(NodeKind.SUBTREE.tag()) || tag.equals(Version3.SUBTREE_PLUS);
    }

    /** The node type or the subtree that this stands for, by its tag or its ID. */
    @Nullable
    public String type() {
        return isSubtree() || NodeKind.ofTag(tag) != null ? attribute("ID") : tag;
    }

    void forEachBelow(Consumer<Element> action) {
        for (int i = 0; i < children.size(); i++) {
            action.accept(children.get(i));
            children.get(i).forEachBelow(action);
        }
    }

    public Place place() {
        return new Place(file, line, requireNonNullElse(attribute("name"), requireNonNullElse(attribute("ID"), tag)));
    }
}
