package dev.sortie.tree.xml;

import static java.util.Objects.requireNonNull;

import dev.sortie.tree.Dialect;
import dev.sortie.tree.Place;
import dev.sortie.tree.Sources;
import dev.sortie.tree.TreeLimits;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** One file's sections. */
public record TreeFile(Element root, List<Element> trees, List<Element> declarations, List<Element> includes) {
    /** The spellings of a palette's tag. Files that follow an old tutorial of BehaviorTree.CPP have {@code TreeNodeModel}. */
    static final Pattern PALETTE = Pattern.compile("(?i:TreeNodes?Models?)");

    private static final List<String> SECTIONS = List.of("BehaviorTree", "TreeNodesModel", "include");

    /** What a file adds to the counts that are limited for a project as a whole. */
    public record Size(int elements, int attributes, int includes) {
        public static boolean exceedLimits(List<Size> files) {
            return files.stream().mapToLong(Size::elements).sum() > TreeLimits.MAX_ELEMENTS
                    || files.stream().mapToLong(Size::attributes).sum() > TreeLimits.MAX_ATTRIBUTES_IN_ALL
                    || files.stream().mapToLong(Size::includes).sum() > TreeLimits.MAX_INCLUDES;
        }
    }

    /** The files that can be read: the main one first, the library's last. Each of the others gets a finding. */
    public static List<TreeFile> readAll(Sources sources, Findings findings) {
        return readAll(sources, Dialect.CURRENT, findings);
    }

    public static List<TreeFile> readAll(Sources sources, Dialect dialect, Findings findings) {
        List<String> names = sources.files().keySet().stream()
                .sorted(Comparator.comparing((String name) -> !name.equals(sources.mainFile()))
                        .thenComparing(FilePaths::isInLibrary)
                        .thenComparing(Comparator.naturalOrder()))
                .toList();
        if (names.size() > TreeLimits.MAX_FILES || sources.length() > TreeLimits.MAX_CHARACTERS) {
            String excess = names.size() > TreeLimits.MAX_FILES
                    ? TreeLimits.MAX_FILES + " files"
                    : TreeLimits.MAX_CHARACTERS + " characters";
            findings.error(
                    "limit",
                    new Place(names.get(0), 1, "root"),
                    "The project has more than the limit of " + excess + ".");
            return List.of();
        }
        XmlReader.Budget budget = new XmlReader.Budget();
        List<TreeFile> files = new ArrayList<>();
        for (int i = 0; i < names.size() && !budget.isExceeded(); i++) {
            String name = names.get(i);
            Element root = XmlReader.read(name, requireNonNull(sources.files().get(name)), budget, findings);
            if (root != null && root.tag.equals("root")) {
                files.add(of(root, dialect, findings));
            } else if (root != null) {
                String rule = "A tree file starts with <root>, not <" + root.tag + ">.";
                boolean foreign = !SECTIONS.contains(root.tag)
                        && root.children.stream().noneMatch(child -> SECTIONS.contains(child.tag));
                // A folder that is sent whole also holds files such as package.xml.
                if (foreign && names.size() > 1 && !name.equals(sources.mainFile())) {
                    findings.warning("structure", root.place(), "This file is ignored. " + rule);
                } else {
                    findings.error("structure", root.place(), rule);
                }
            }
        }
        return files;
    }

    private static TreeFile of(Element root, Dialect dialect, Findings findings) {
        TreeFile file = new TreeFile(root, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (Element section : root.children) {
            switch (dialect == Dialect.CURRENT && PALETTE.matcher(section.tag).matches()
                    ? "TreeNodesModel"
                    : section.tag) {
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

    public static boolean mentionsPalette(String text) {
        return PALETTE.matcher(text).find();
    }

    public String name() {
        return root.file;
    }

    public Size size() {
        List<Element> all = new ArrayList<>(List.of(root));
        root.forEachBelow(all::add);
        int attributes =
                all.stream().mapToInt(element -> element.attributes.size()).sum();
        return new Size(all.size(), attributes, includes.size());
    }

    /** Calls back with each node of each tree. */
    void forEachNode(Consumer<Element> action) {
        trees.forEach(tree -> tree.forEachBelow(action));
    }
}
