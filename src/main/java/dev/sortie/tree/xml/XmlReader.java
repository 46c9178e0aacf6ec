package dev.sortie.tree.xml;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.memory.HeapSize;
import dev.sortie.memory.NoRoom;
import dev.sortie.memory.Work;
import dev.sortie.script.Values;
import dev.sortie.tree.Place;
import dev.sortie.tree.TreeLimits;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.StringEscapeUtils;
import org.attoparser.AbstractMarkupHandler;
import org.attoparser.MarkupParser;
import org.attoparser.ParseException;
import org.attoparser.config.ParseConfiguration;
import org.jspecify.annotations.Nullable;

/** Reads XML as leniently as BehaviorTree.CPP does: a raw {@code &&} or {@code <} in an attribute is text. */
final class XmlReader extends AbstractMarkupHandler {
    private static final MarkupParser PARSER = new MarkupParser(configuration());
    private static final Pattern POSITION = Pattern.compile("^\\(Line = \\d+, Column = \\d+\\) *");
    private static final int LONGEST_CAUSE = 200;

    // Measured and rounded up, with what the indexes of a project add.
    private static final int BYTES_OF_AN_ELEMENT = 200;
    private static final int BYTES_OF_AN_ATTRIBUTE = 120;
    private static final char UNDECODED = '\uFFFD';

    private final Element document;
    private final Deque<Element> open = new ArrayDeque<>();
    private Element current;
    private final Budget budget;

    /** Spares most uses of a name the copy that looking it up takes. */
    private final @Nullable String[] recentNames = new String[61];

    /** What the files of one project have used of their common limits. */
    static final class Budget {
        private int elements;
        private int attributes;

        /** One copy of each tag and attribute name. */
        private final Map<String, String> names = new HashMap<>();

        boolean isExceeded() {
            return elements > TreeLimits.MAX_ELEMENTS || attributes > TreeLimits.MAX_ATTRIBUTES_IN_ALL;
        }
    }

    private XmlReader(String file, Budget budget) {
        this.budget = budget;
        document = new Element("", file, 1);
        current = document;
    }

    /** Returns the document's element, or null after reporting why there is none. */
    static @Nullable Element read(String file, String text, Budget budget, Findings findings) {
        XmlReader reader = new XmlReader(file, budget);
        // Attributes keep a copy of the text. The parser's buffer grows to the longest tag, which may be all of it.
        long buffers = 2 * HeapSize.text(text.length()) + (text.indexOf('\r') < 0 ? 0 : 2 * HeapSize.text(text));
        Work.count(HeapSize.text(text) + buffers);
        try {
            PARSER.parse(text.replace("\r\n", "\n").replace('\r', '\n'), reader);
            return reader.root();
        } catch (ParseException e) {
            if (e.getCause() instanceof NoRoom noRoom) {
                throw noRoom;
            }
            String cause = POSITION.matcher(String.valueOf(e.getMessage())).replaceFirst("");
            Place place = new Place(
                    file,
                    requireNonNullElse(e.getLine(), reader.current.line),
                    reader.current.place().node());
            findings.error(
                    e instanceof NotAccepted refusal ? refusal.code : "xml",
                    place,
                    StringUtils.abbreviate(cause, LONGEST_CAUSE));
            return null;
        } finally {
            Work.count(-buffers);
        }
    }

    private static ParseConfiguration configuration() {
        ParseConfiguration configuration = ParseConfiguration.xmlConfiguration();
        configuration.setElementBalancing(ParseConfiguration.ElementBalancing.NO_BALANCING);
        configuration.setNoUnmatchedCloseElementsRequired(false);
        configuration.setUniqueAttributesInElementRequired(false);
        configuration.setUniqueRootElementPresence(ParseConfiguration.UniqueRootElementPresence.NOT_VALIDATED);
        configuration.getPrologParseConfiguration().setValidateProlog(false);
        configuration.setTextSplittable(true);
        return configuration;
    }

    private Element root() throws ParseException {
        if (!open.isEmpty()) {
            throw new ParseException("<" + current.tag + "> is never closed.", current.line, 1);
        }
        if (document.children.isEmpty()) {
            throw new ParseException("The file holds no XML element. A tree file starts with <root>.", 1, 1);
        }
        if (document.children.size() > 1) {
            Element extra = document.children.get(1);
            throw new ParseException("<" + extra.tag + "> stands outside the document's element.", extra.line, 1);
        }
        return document.children.get(0);
    }

    @Override
    public void handleOpenElementStart(char[] buffer, int offset, int length, int line, int column)
            throws ParseException {
        if (open.size() > TreeLimits.MAX_DEPTH + 1) {
            throw new NotAccepted(
                    "limit", "Elements nest deeper than the limit of " + TreeLimits.MAX_DEPTH + ".", line);
        }
        if (++budget.elements > TreeLimits.MAX_ELEMENTS) {
            throw new NotAccepted(
                    "limit", "The project has more than the limit of " + TreeLimits.MAX_ELEMENTS + " elements.", line);
        }
        Work.count(BYTES_OF_AN_ELEMENT);
        Element element = new Element(name(buffer, offset, length, line), document.file, line);
        current.children.add(element);
        open.push(current);
        current = element;
    }

    @Override
    public void handleStandaloneElementStart(
            char[] buffer, int offset, int length, boolean minimized, int line, int column) throws ParseException {
        handleOpenElementStart(buffer, offset, length, line, column);
    }

    @Override
    public void handleStandaloneElementEnd(
            char[] buffer, int offset, int length, boolean minimized, int line, int column) {
        current = open.pop();
    }

    @Override
    public void handleCloseElementStart(char[] buffer, int offset, int length, int line, int column)
            throws ParseException {
        String tag = name(buffer, offset, length, line);
        if (open.isEmpty()) {
            throw new ParseException("</" + tag + "> closes nothing.", line, column);
        }
        if (!tag.equals(current.tag)) {
            throw new ParseException(
                    "</" + tag + "> does not close <" + current.tag + "> of line " + current.line + ".", line, column);
        }
        current = open.pop();
    }

    @Override
    public void handleAttribute(
            char[] buffer,
            int nameOffset,
            int nameLength,
            int line,
            int column,
            int operatorOffset,
            int operatorLength,
            int operatorLine,
            int operatorColumn,
            int valueOffset,
            int valueLength,
            int quotedOffset,
            int quotedLength,
            int valueLine,
            int valueColumn)
            throws ParseException {
        String name = name(buffer, nameOffset, nameLength, line);
        if (name.equals("name") || name.equals("ID")) {
            checkName(valueLength, line);
        }
        Work.count(BYTES_OF_AN_ATTRIBUTE);
        String value = new String(buffer, valueOffset, valueLength);
        // A character that could not be decoded is harmless in a name or a description, but in a port it could send a
        // robot to the wrong place.
        if (value.indexOf(UNDECODED) >= 0 && !name.equals("name") && !name.endsWith("description")) {
            throw new NotAccepted(
                    "encoding",
                    Values.describe(value) + " has bytes that are not in the file's encoding. Save the file as UTF-8.",
                    line);
        }
        if (current.attributes.put(name, unescape(value, line)) != null) {
            throw new ParseException("<" + current.tag + "> has the attribute '" + name + "' twice.", line, column);
        }
        if (++budget.attributes > TreeLimits.MAX_ATTRIBUTES_IN_ALL) {
            throw new NotAccepted(
                    "limit",
                    "The project has more than the limit of " + TreeLimits.MAX_ATTRIBUTES_IN_ALL + " attributes.",
                    line);
        }
        if (current.attributes.size() > TreeLimits.MAX_ATTRIBUTES) {
            throw new NotAccepted(
                    "limit",
                    "The element has more than the limit of " + TreeLimits.MAX_ATTRIBUTES + " attributes.",
                    line);
        }
    }

    @Override
    public void handleText(char[] buffer, int offset, int length, int line, int column) throws ParseException {
        String text = new String(buffer, offset, length);
        // The parser passes a malformed tag on as text. Ignoring that text would silently drop a node.
        int tag = text.indexOf('<');
        if (tag >= 0 && !current.tag.endsWith("_port") && !current.tag.equals("description")) {
            int tagLine = line + StringUtils.countMatches(text.substring(0, tag), '\n');
            throw new ParseException(
                    "This is not a tag: " + Values.describe(text.substring(tag).strip()), tagLine, 1);
        }
        if (current.text.isEmpty() && !text.isBlank()) {
            current.text = unescape(text.strip(), line);
        }
    }

    @Override
    public void handleDocType(
            char[] buffer,
            int keywordOffset,
            int keywordLength,
            int keywordLine,
            int keywordColumn,
            int nameOffset,
            int nameLength,
            int nameLine,
            int nameColumn,
            int typeOffset,
            int typeLength,
            int typeLine,
            int typeColumn,
            int publicIdOffset,
            int publicIdLength,
            int publicIdLine,
            int publicIdColumn,
            int systemIdOffset,
            int systemIdLength,
            int systemIdLine,
            int systemIdColumn,
            int subsetOffset,
            int subsetLength,
            int subsetLine,
            int subsetColumn,
            int outerOffset,
            int outerLength,
            int line,
            int column)
            throws ParseException {
        if (subsetLength > 0) {
            throw new ParseException(
                    "The DOCTYPE declares entities, which are never expanded. Remove it.", line, column);
        }
    }

    private String name(char[] buffer, int offset, int length, int line) throws ParseException {
        checkName(length, line);
        int place = length == 0 ? 0 : (buffer[offset] + buffer[offset + length - 1] + length) % recentNames.length;
        String recent = recentNames[place];
        if (recent != null && spells(buffer, offset, length, recent)) {
            return recent;
        }
        String name = budget.names.computeIfAbsent(new String(buffer, offset, length), fresh -> {
            Work.count(HeapSize.TEXT + HeapSize.MAP_ENTRY);
            return fresh;
        });
        recentNames[place] = name;
        return name;
    }

    private static boolean spells(char[] buffer, int offset, int length, String name) {
        boolean same = name.length() == length;
        for (int i = 0; same && i < length; i++) {
            same = buffer[offset + i] == name.charAt(i);
        }
        return same;
    }

    private static void checkName(int length, int line) throws ParseException {
        if (length > TreeLimits.MAX_NAME_LENGTH) {
            throw new NotAccepted(
                    "limit", "A name is longer than the limit of " + TreeLimits.MAX_NAME_LENGTH + " characters.", line);
        }
    }

    private static String unescape(String text, int line) throws ParseException {
        try {
            return text.indexOf('&') < 0 ? text : StringEscapeUtils.unescapeXml(text);
        } catch (IllegalArgumentException e) {
            throw new ParseException(Values.describe(text) + " refers to a character that does not exist.", line, 1);
        }
    }

    /** Thrown for XML that is well formed but not accepted. */
    private static final class NotAccepted extends ParseException {
        private final String code;

        NotAccepted(String code, String message, int line) {
            super(message, line, 1);
            this.code = code;
        }
    }
}
