package dev.sortie.tree.xml;

import org.apache.commons.text.StringEscapeUtils;

/** Writes elements as XML. */
public final class XmlWriter {
    private final StringBuilder out = new StringBuilder();
    private final Layout layout;
    private int line;

    private enum Layout {
        INDENTED,
        SAME_LINES,
        COMPACT
    }

    private XmlWriter(Element top, Layout layout) {
        this.layout = layout;
        line = top.line;
        write(top, 0);
    }

    /** Writes each element on a line of its own. */
    static String indented(Element top) {
        return new XmlWriter(top, Layout.INDENTED).out.toString();
    }

    public static String compact(Element top) {
        return new XmlWriter(top, Layout.COMPACT).out.toString();
    }

    /** Writes each element as many lines below the top one as it was read, so that diagnostics stay true. */
    public static String onSameLines(Element top) {
        return new XmlWriter(top, Layout.SAME_LINES).out.toString();
    }

    private void write(Element element, int depth) {
        out.append('<').append(element.tag);
        element.attributes.forEach((name, value) ->
                out.append(' ').append(name).append("=\"").append(escape(value)).append('"'));
        if (element.children.isEmpty() && element.text.isEmpty()) {
            out.append("/>");
            return;
        }
        out.append('>').append(escape(element.text));
        for (Element child : element.children) {
            out.append(layout == Layout.SAME_LINES ? "\n".repeat(child.line - line) : indent(depth + 1));
            line = child.line;
            write(child, depth + 1);
        }
        out.append(element.children.isEmpty() ? "" : indent(depth));
        out.append("</").append(element.tag).append('>');
    }

    private String indent(int depth) {
        return layout == Layout.INDENTED ? "\n" + "    ".repeat(depth) : "";
    }

    private static String escape(String text) {
        return StringEscapeUtils.escapeXml10(text)
                .replace("\n", "&#10;")
                .replace("\r", "&#13;")
                .replace("\t", "&#9;");
    }
}
