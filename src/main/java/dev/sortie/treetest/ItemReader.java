package dev.sortie.treetest;

import dev.sortie.script.Values;
import java.io.ByteArrayInputStream;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.comments.CommentLine;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.reader.UnicodeReader;
import org.yaml.snakeyaml.resolver.Resolver;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** Reads YAML or JSON into {@link Item}s. */
final class ItemReader {
    /** With aliases expanded. */
    private static final int MAX_ITEMS = 1_000_000;

    private static final int MAX_DEPTH = 100;

    /** Of a scalar without quotes or a tag. */
    private static final Tag UNDECIDED = new Tag("?");

    private int count;

    private ItemReader() {}

    /** The documents of a YAML file. */
    static List<Item> yaml(byte[] bytes) {
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(Math.max(1, bytes.length));
        options.setNestingDepthLimit(MAX_DEPTH);
        options.setMaxAliasesForCollections(MAX_ITEMS);
        Resolver undecided = new Resolver() {
            @Override
            public Tag resolve(NodeId kind, String value, boolean implicit) {
                return kind == NodeId.scalar && implicit ? UNDECIDED : super.resolve(kind, value, implicit);
            }
        };
        StreamReader text = new StreamReader(new UnicodeReader(new ByteArrayInputStream(bytes)));
        ItemReader reader = new ItemReader();
        List<Item> documents = new ArrayList<>();
        try {
            Composer composer = new Composer(new ParserImpl(text, options), undecided, options) {
                @Override
                protected Node composeScalarNode(String anchor, List<CommentLine> comments) {
                    refuseTag((ScalarEvent) parser.peekEvent());
                    return super.composeScalarNode(anchor, comments);
                }
            };
            while (composer.checkNode()) {
                Node document = composer.getNode();
                documents.add(reader.read(document, line(document.getStartMark()), 0));
            }
        } catch (MarkedYAMLException e) {
            String context =
                    e.getContextMark() == null ? "" : ", " + e.getContext() + " from line " + line(e.getContextMark());
            throw new BadTestFile(line(e.getProblemMark()), "This is not YAML: " + e.getProblem() + context + ".");
        } catch (YAMLException e) {
            throw new BadTestFile(
                    text.getLine() + 1,
                    e.getCause() instanceof CharacterCodingException
                            ? "The file is not in UTF-8. Save it as that."
                            : "This is not YAML: " + e.getMessage());
        }
        return documents;
    }

    static List<Item> json(byte[] bytes) {
        JsonFactory factory = JsonFactory.builder()
                .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
                .build();
        ItemReader reader = new ItemReader();
        List<Item> documents = new ArrayList<>();
        try (JsonParser parser = factory.createParser(ObjectReadContext.empty(), bytes)) {
            while (parser.nextToken() != null) {
                documents.add(reader.read(parser, line(parser), 0));
            }
        } catch (JacksonException e) {
            throw new BadTestFile(
                    e.getLocation() == null ? 1 : Math.max(1, e.getLocation().getLineNr()),
                    "This is not JSON: " + e.getOriginalMessage().replaceFirst(" \\(start marker.*|: enable `.*", "")
                            + ".");
        }
        return documents;
    }

    /** YAML takes the ! of {@code ! running.Drop} for a tag, and leaves the opposite of the rule. */
    private static void refuseTag(ScalarEvent scalar) {
        if (scalar.getTag() != null && !Tag.standardTags.contains(new Tag(scalar.getTag()))) {
            throw new BadTestFile(line(scalar.getStartMark()), "In YAML, text that begins with ! needs quotes.");
        }
    }

    private Item read(Node node, int line, int depth) {
        count(line, depth);
        if (node instanceof ScalarNode scalar) {

            int below = scalar.getScalarStyle() == DumperOptions.ScalarStyle.LITERAL ? 1 : 0;
            return new Item.Scalar(
                    line,
                    line(node.getStartMark()) + below,
                    scalar.getValue(),
                    scalar.getTag().equals(Tag.STR));
        }
        if (node instanceof SequenceNode sequence) {
            return new Item.Items(
                    line,
                    sequence.getValue().stream()
                            .map(item -> read(item, line(item.getStartMark()), depth + 1))
                            .toList());
        }
        Map<String, Item> fields = new LinkedHashMap<>();
        for (NodeTuple field : ((MappingNode) node).getValue()) {
            int keyLine = line(field.getKeyNode().getStartMark());
            put(
                    fields,
                    read(field.getKeyNode(), keyLine, depth + 1).asText("key"),
                    read(field.getValueNode(), keyLine, depth + 1));
        }
        Item merged = fields.remove("<<");
        if (merged != null) {
            merged.asList().forEach(other -> other.asFields("<<").fields().forEach(fields::putIfAbsent));
        }
        return new Item.Fields(line, fields);
    }

    private Item read(JsonParser parser, int line, int depth) {
        count(line, depth);
        if (parser.hasToken(JsonToken.START_ARRAY)) {
            List<Item> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(read(parser, line(parser), depth + 1));
            }
            return new Item.Items(line, items);
        }
        if (parser.hasToken(JsonToken.START_OBJECT)) {
            Map<String, Item> fields = new LinkedHashMap<>();
            while (parser.nextToken() != JsonToken.END_OBJECT) {
                String key = parser.currentName();
                int keyLine = line(parser);
                parser.nextToken();
                put(fields, key, read(parser, keyLine, depth + 1));
            }
            return new Item.Fields(line, fields);
        }
        return new Item.Scalar(line, line(parser), parser.getString(), parser.hasToken(JsonToken.VALUE_STRING));
    }

    private static void put(Map<String, Item> fields, String key, Item value) {
        Item earlier = fields.put(key, value);
        if (earlier != null) {
            throw value.bad("The key " + Values.describe(key) + " also stands in line " + earlier.line() + ".");
        }
    }

    private void count(int line, int depth) {
        if (++count > MAX_ITEMS || depth > MAX_DEPTH) {
            throw new BadTestFile(
                    line, "The file passes the limit of " + MAX_ITEMS + " values or of " + MAX_DEPTH + " levels.");
        }
    }

    private static int line(@Nullable Mark mark) {
        return mark == null ? 1 : mark.getLine() + 1;
    }

    private static int line(JsonParser parser) {
        return parser.currentTokenLocation().getLineNr();
    }
}
