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
        element.attributes.forEach((name, value) -> {
            out.append(' ').append(name).append("=\"");
            appendEscaped(value);
            out.append('"');
        });
        if (element.children.isEmpty() && element.text.isEmpty()) {
            out.append("/>");
            return;
        }
        out.append('>');
        appendEscaped(element.text);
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

    /** Escaping is slow and copies its text several times, so it gets only the runs of characters that may need it. */
    private void appendEscaped(String text) {
        for (int from = 0, to; from < text.length(); from = to) {
            boolean plain = isPlain(text.charAt(from));
            to = from + 1;
            while (to < text.length() && isPlain(text.charAt(to)) == plain) {
                to++;
            }
            if (plain) {
                out.append(text, from, to);
            } else {
                out.append(escape(text.substring(from, to)));
            }
        }
    }

    /** Both halves of a surrogate pair are not plain, so that they stay in one run. */
    private static boolean isPlain(char c) {
        return c < Character.MIN_SURROGATE && !Character.isISOControl(c) && "&<>\"'".indexOf(c) < 0;
    }

    private static String escape(String text) {
        return StringEscapeUtils.escapeXml10(text)
                .replace("\n", "&#10;")
                .replace("\r", "&#13;")
                .replace("\t", "&#9;");
    }
}
