package dev.sortie.tree.load;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.memory.Work;
import dev.sortie.script.Reference;
import dev.sortie.tree.Catalog;
import dev.sortie.tree.Dialect;
import dev.sortie.tree.MainInputs;
import dev.sortie.tree.NodeDefinition;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.Place;
import dev.sortie.tree.Spelling;
import dev.sortie.tree.Target;
import dev.sortie.tree.TreeLimits;
import dev.sortie.tree.xml.Element;
import dev.sortie.tree.xml.Findings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Turns a project's elements into definitions, each tree once, and checks every node on the way. */
final class TreeBuilder {
    private static final int BYTES_OF_A_BROKEN_NODE = 200;
    private static final List<String> KIND_TAGS =
            Stream.of(NodeKind.values()).map(NodeKind::tag).toList();

    private final Project project;
    private final Catalog catalog;
    private final Target target;
    private final Findings findings;
    private final AttributeReader attributes;
    private final Map<Element, NodeDefinition> built = new HashMap<>();
    private final Set<Element> underWay = new LinkedHashSet<>();
    private LeafResolver leaves;
    private boolean hasRobot;

    /** Null for the trees that will not run. */
    private @Nullable DeclarationConflicts conflicts;

    TreeBuilder(Project project, Catalog catalog, Target target, Findings findings) {
        this.project = project;
        this.catalog = catalog;
        this.target = target;
        this.findings = findings;
        attributes = new AttributeReader(catalog, project.dialect, findings);
        leaves = new LeafResolver(target, project.palette.nodes, catalog, findings);
        hasRobot = target.mode() != Target.Mode.NO_ROBOT;
        conflicts = new DeclarationConflicts(project.palette, catalog.constants(), findings);
    }

    /** Builds a tree that is to run on its own. */
    NodeDefinition top(Element tree) {
        NodeDefinition root = tree(tree, 0);
        String excess = null;
        if (root.size() > TreeLimits.MAX_NODES) {
            excess = "has more than the limit of " + TreeLimits.MAX_NODES + " nodes";
        } else if (root.height() > TreeLimits.MAX_DEPTH) {
            excess = "is deeper than the limit of " + TreeLimits.MAX_DEPTH + " levels";
        } else if (root.weight() > TreeLimits.MAX_WEIGHT) {
            excess = "has more ports and scripts than the limit of " + TreeLimits.MAX_WEIGHT + " characters";
        }
        if (excess != null) {
            findings.error("limit", tree.place(), "With its subtrees expanded, the tree " + excess + ".");
        }
        return root;
    }

    MainInputs inputs(Element tree) {
        return project.dialect == Dialect.RELEASE_0_1
                ? new MainInputs(tree.place(), List.of(), Map.of())
                : attributes.readInputs(tree, project.palette.subtree(tree));
    }

    /** Checks the trees that will not run. Their leaves may be meant for another robot. */
    void checkTheRest() {
        leaves = new LeafResolver(Target.VALIDATION, project.palette.nodes, catalog, findings);
        hasRobot = true;
        conflicts = null;
        project.trees.repeated().forEach((tree, earlier) -> {
            findings.setLenient(!project.isInMainFile(tree) && !built.containsKey(earlier));
            findings.error(
                    "duplicate-tree",
                    tree.place(),
                    "The tree '" + TreeIndex.id(tree) + "' is also defined at " + earlier.place() + ".");
        });
        for (Element tree : project.trees.all()) {
            findings.setLenient(!project.isInMainFile(tree));
            tree(tree, 0);
        }
        findings.setLenient(false);
    }

    private NodeDefinition tree(Element tree, int depth) {
        NodeDefinition root = built.get(tree);
        if (root != null) {
            return root;
        }
        underWay.add(tree);
        List<NodeDefinition> tops = nodes(tree.children(), depth);
        underWay.remove(tree);
        if (tops.size() != 1) {
            findings.error(
                    "children",
                    tree.place(),
                    "The tree '" + TreeIndex.id(tree) + "' needs exactly one top node and has " + tops.size() + "."
                            + (tops.isEmpty() ? "" : " Put them in a Sequence."));
        }
        root = tops.isEmpty() ? broken(tree, List.of()) : tops.get(0);
        built.put(tree, root);
        return root;
    }

    private List<NodeDefinition> nodes(List<Element> elements, int depth) {

        List<NodeDefinition> nodes = new ArrayList<>(elements.size());
        for (Element element : elements) {
            nodes.add(node(element, depth + 1));
        }
        return nodes;
    }

    private NodeDefinition node(Element element, int depth) {
        if (depth > TreeLimits.MAX_DEPTH) {
            findings.error(
                    "limit",
                    element.place(),
                    "The tree is deeper than the limit of " + TreeLimits.MAX_DEPTH + " levels.");
            return broken(element, List.of());
        }
        NodeKind written = NodeKind.ofTag(element.tag());
        String id = element.type();
        if (id == null) {
            findings.error("missing-id", element.place(), "<" + element.tag() + "> needs an ID.");
            return broken(element, nodes(element.children(), depth));
        }
        if (written == NodeKind.SUBTREE) {
            return subtree(element, id, depth);
        }
        List<NodeDefinition> children = nodes(element.children(), depth);
        NodeModel builtIn = catalog.models().get(id);
        NodeModel model = builtIn != null && !Namesakes.isRobotsLeaf(element, builtIn, project, target)
                ? builtIn
                : custom(element, id, written);
        if (model != null && AttributeReader.takesRepeatable(model) && element.isUnrepeatable(findings)) {
            model = model.with(NodeModel.Trait.UNREPEATABLE);
        }
        return model == null ? broken(element, children) : checked(element, model, children);
    }

    private @Nullable NodeModel custom(Element element, String id, @Nullable NodeKind written) {
        NodeModel declared = project.palette.nodes.get(id);
        NodeKind kind = declared != null ? declared.kind() : written;
        String meant = kind == null && element.attribute("ID") != null ? Spelling.nearest(id, KIND_TAGS, 2) : null;
        if (meant != null) {
            findings.error("unknown-node", element.place(), "There is no <" + id + ">. Did you mean <" + meant + ">?");
            return null;
        }
        if (kind != null ? kind.isLeaf() : element.children().isEmpty()) {
            NodeKind marked =
                    kind == null && element.flag(AttributeReader.SAFETY, findings) ? NodeKind.CONDITION : null;
            NodeModel leaf =
                    leaves.resolve(id, written != null && written.isLeaf() ? written : marked, element.place());
            if (conflicts != null) {
                conflicts.check(element, leaf);
            }
            return leaf;
        }
        String hint = findings.hint(id, catalog.models().keySet());
        findings.error(
                "unknown-node",
                element.place(),
                "There is no control or decorator '" + id + "'." + hint
                        + " A robot provides only leaves; a plug-in can add other types.");
        return null;
    }

    private NodeDefinition subtree(Element element, String id, int depth) {
        List<Element> found = project.trees.find(id, element.file());
        if (found.isEmpty()) {
            findings.error(
                    "unknown-tree",
                    element.place(),
                    "None of the files defines the subtree '" + id + "'." + findings.hint(id, project.trees.ids()));
            return broken(element, List.of());
        }
        Element tree = found.get(0);
        if (found.size() > 1) {
            findings.error(
                    "duplicate-tree",
                    element.place(),
                    "The subtree '" + id + "' is defined at " + tree.place() + " and differently at "
                            + found.get(1).place() + ". Include the file that you mean, or rename one.");
        }
        if (underWay.contains(tree)) {
            String cycle = findings.isFull()
                    ? ""
                    : StringUtils.abbreviateMiddle(
                            underWay.stream()
                                    .dropWhile(outer -> !outer.equals(tree))
                                    .map(TreeIndex::id)
                                    .collect(Collectors.joining(" > ")),
                            "...",
                            TreeLimits.MAX_NAME_LENGTH);
            findings.error(
                    "cycle", element.place(), "The subtree '" + id + "' contains itself: " + cycle + " > " + id + ".");
            return broken(element, List.of());
        }
        if (!element.children().isEmpty()) {
            findings.error(
                    "children", element.place(), "A SubTree takes no children; its tree's nodes are its content.");
        }
        return checked(element, project.palette.subtree(tree), List.of(tree(tree, depth)));
    }

    private NodeDefinition checked(Element element, NodeModel model, List<NodeDefinition> children) {
        Place place =
                new Place(element.file(), element.line(), requireNonNullElse(element.attribute("name"), model.id()));
        NodeDefinition node = new NodeDefinition(model, place, attributes.read(element, model), children);
        Work.count(node.bytes());
        if (children.size() < model.minChildren() || children.size() > model.maxChildren()) {
            findings.error(
                    "children",
                    place,
                    "'" + model.id() + "' takes " + childRange(model) + " and has " + children.size() + ".");
        } else if (model.equals(catalog.models().get(model.id()))) {
            String problem = catalog.problem(node);
            if (problem != null) {
                findings.error("bad-value", place, problem);
            }
        }
        NodeDefinition safety = node.firstSafetyCondition();
        if (safety != null && model.has(NodeModel.Trait.CACHING)) {
            findings.error(
                    "safety-cached",
                    safety.place(),
                    "The safety condition '" + safety.name() + "' stands under the " + model.id() + " at " + place
                            + ", which would not evaluate it on every tick. Move it out.");
        }
        if (!hasRobot && node.attributes().mentions(Reference.TELEMETRY)) {
            refuseTelemetry(node);
        }
        return node;
    }

    private void refuseTelemetry(NodeDefinition node) {
        Stream.concat(
                        node.attributes().scripts().flatMap(script -> script.reads().stream()),
                        node.ports().values().stream().flatMap(port -> Stream.ofNullable(port.key())))
                .filter(name -> name.startsWith(Reference.TELEMETRY))
                .findFirst()
                .ifPresent(name -> findings.error(
                        "needs-robot",
                        node.place(),
                        "'" + name + "' reads telemetry, and the mission names no robot."));
    }

    private static String childRange(NodeModel model) {
        int least = model.minChildren();
        int most = model.maxChildren();
        String noun = (most == NodeModel.ANY_NUMBER ? least : most) == 1 ? " child" : " children";
        if (most == NodeModel.ANY_NUMBER) {
            return "at least " + least + noun;
        }
        return most == 0 ? "no children" : least == most ? "exactly " + most + noun : least + " to " + most + noun;
    }

    /** Stands for a node with an error, so that its parent and children are still checked. */
    private static NodeDefinition broken(Element element, List<NodeDefinition> children) {
        Work.count(BYTES_OF_A_BROKEN_NODE);
        return new NodeDefinition(
                NodeModel.of(element.tag(), NodeKind.CONTROL, ""), element.place(), AttributeReader.NONE, children);
    }
}
