package dev.sortie.tree;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One file's sections. */
record TreeFile(Element root, List<Element> trees, List<Element> declarations, List<Element> includes) {
    private static final List<String> SECTIONS = List.of("BehaviorTree", "TreeNodesModel", "include");

    /** Null after reporting why the text is no tree file. */
    static @Nullable TreeFile read(String name, String text, Findings findings) {
        Element root = XmlReader.read(name, text, findings);
        if (root == null) {
            return null;
        }
        if (!root.tag.equals("root")) {
            findings.error("structure", root.place(), "A tree file starts with <root>, not <" + root.tag + ">.");
            return null;
        }
        TreeFile file = new TreeFile(root, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (Element section : root.children) {
            switch (section.tag) {
                case "BehaviorTree" -> file.trees.add(section);
                case "TreeNodesModel" -> file.declarations.addAll(section.children);
                case "include" -> file.includes.add(section);
                default ->
                    findings.warning(
                            "structure",
                            section.place(),
                            "<" + section.tag + "> is ignored here." + findings.hint(section.tag, SECTIONS));
            }
        }
        return file;
    }

    String name() {
        return root.file;
    }
}
