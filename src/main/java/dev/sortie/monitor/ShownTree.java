package dev.sortie.monitor;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** A tree as Groot2 gets it, and what the protocol needs to know of its structure. */
final class ShownTree {
    final String xml;

    /** Tells Groot2 that this is another tree than the one that it has loaded. */
    final UUID uuid = UUID.randomUUID();

    /** The nodes in the order of the file, which is that of a status reply. */
    final List<Integer> nodes = new ArrayList<>();

    /** The id of the SubTree node that owns each blackboard, or zero for the main tree's. */
    final Map<String, Integer> blackboards = new HashMap<>();

    private final Map<Integer, List<Integer>> children = new HashMap<>();

    ShownTree(String xml) throws IOException {
        this.xml = xml;
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        try {
            read(factory.createXMLStreamReader(new StringReader(xml)));
        } catch (XMLStreamException | NumberFormatException e) {
            throw new IOException("The answer is not a tree of Sortie's: " + e.getMessage(), e);
        }
        if (nodes.isEmpty()) {
            throw new IOException("The answer is not a tree of Sortie's.");
        }
    }

    List<Integer> children(int node) {
        return children.getOrDefault(node, List.of());
    }

    private void read(XMLStreamReader reader) throws XMLStreamException {
        Deque<Integer> open = new ArrayDeque<>(List.of(0));
        Map<String, Integer> subtrees = new HashMap<>();
        while (reader.hasNext()) {
            int event = reader.next();
            if (event == XMLStreamConstants.END_ELEMENT) {
                open.pop();
            } else if (event == XMLStreamConstants.START_ELEMENT) {
                String uid = reader.getAttributeValue(null, "_uid");
                String path = reader.getAttributeValue(null, "_fullpath");
                int id = uid != null ? Integer.parseInt(uid) : subtrees.getOrDefault(path, 0);
                if (uid != null) {
                    nodes.add(id);
                    children.computeIfAbsent(open.element(), unused -> new ArrayList<>())
                            .add(id);
                }
                if (path != null && uid != null) {
                    subtrees.put(path, id);
                } else if (path != null) {
                    blackboards.put(path.isEmpty() ? reader.getAttributeValue(null, "ID") : path, id);
                }
                open.push(id);
            }
        }
    }
}
