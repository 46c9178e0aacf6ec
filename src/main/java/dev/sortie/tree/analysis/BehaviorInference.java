package dev.sortie.tree.analysis;

import static dev.sortie.tree.analysis.NodeBehavior.ANY_ENDING;
import static dev.sortie.tree.analysis.NodeBehavior.FAILS;
import static dev.sortie.tree.analysis.NodeBehavior.SKIPS;
import static dev.sortie.tree.analysis.NodeBehavior.SUCCEEDS;

import dev.sortie.script.Values;
import dev.sortie.tree.Guard;
import dev.sortie.tree.NodeDefinition;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.Port;
import dev.sortie.tree.analysis.NodeBehavior.Wait;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out each definition's {@link NodeBehavior} from its children's, once. */
final class BehaviorInference {
    private final IdentityHashMap<NodeDefinition, NodeBehavior> known = new IdentityHashMap<>();

    NodeBehavior of(NodeDefinition node) {
        boolean leaf = node.children().isEmpty();
        NodeBehavior behavior = leaf ? null : known.get(node);
        if (behavior == null) {
            List<NodeBehavior> children = new ArrayList<>(node.children().size());
            for (NodeDefinition child : node.children()) {
                children.add(of(child));
            }
            behavior = guarded(node.attributes().guards().keySet(), endings(node, children), waits(node, children));
            if (!leaf) {
                known.put(node, behavior);
            }
        }
        return behavior;
    }

    /** The longest wait of a node's children from an index on. */
    Wait longestWait(NodeDefinition node, int from) {
        return longest(node.children().subList(from, node.children().size()).stream()
                .map(this::of)
                .toList());
    }

    private static NodeBehavior guarded(Set<Guard> guards, int endings, Wait wait) {
        int instead = (guards.contains(Guard.SUCCESS_IF) ? SUCCEEDS : 0)
                | (guards.contains(Guard.FAILURE_IF) ? FAILS : 0)
                | (guards.contains(Guard.SKIP_IF) || guards.contains(Guard.WHILE) ? SKIPS : 0);
        return new NodeBehavior(endings | instead, instead == 0 ? wait : wait.atMost(Wait.SOMETIMES));
    }

    private static int endings(NodeDefinition node, List<NodeBehavior> children) {
        NodeCategory category = NodeCategory.of(node);
        int first = children.isEmpty() ? 0 : children.get(0).endings();
        int skips = first & SKIPS;
        boolean ends = (first & (SUCCEEDS | FAILS)) != 0;
        return switch (category) {
            case SEQUENCE, FALLBACK, REACTIVE_SEQUENCE, REACTIVE_FALLBACK -> inTurn(children, category.goesOnAfter());
            case SUBTREE -> isPlaceholder(node.children().get(0)) ? (SUCCEEDS | FAILS) : first;
            case DELAY, TRANSPARENT -> first;
            case FINALLY -> first | (children.get(1).endings() & FAILS);
            case INVERTER -> skips | ((first & SUCCEEDS) != 0 ? FAILS : 0) | ((first & FAILS) != 0 ? SUCCEEDS : 0);
            case FORCE_SUCCESS -> skips | (ends ? SUCCEEDS : 0);
            case FORCE_FAILURE -> skips | (ends ? FAILS : 0);
            case UNTIL_FAILURE -> first & ~SUCCEEDS;
            case REPEAT -> repeated(first, SUCCEEDS, node.literal("num_cycles"));
            case RETRY -> repeated(first, FAILS, node.literal("num_attempts"));
            case TIMEOUT -> first | FAILS;
            case ALWAYS_SUCCESS, SLEEP -> SUCCEEDS;
            case ALWAYS_FAILURE -> FAILS;
            case SCRIPT_CONDITION -> constant(node);
            default -> node.model().has(NodeModel.Trait.ROBOT) ? SUCCEEDS | FAILS : ANY_ENDING;
        };
    }

    /**
     * A subtree that holds only an AlwaysSuccess or AlwaysFailure is taken for a stub, so its result is not relied on.
     */
    private static boolean isPlaceholder(NodeDefinition root) {
        NodeDefinition node = root;
        while (node.children().size() == 1 && NodeCategory.of(node) == NodeCategory.SEQUENCE) {
            node = node.children().get(0);
        }
        return node.model().id().equals("AlwaysSuccess") || node.model().id().equals("AlwaysFailure");
    }

    private static int inTurn(List<NodeBehavior> children, int goOn) {
        int endings = 0;
        int through = SKIPS;
        for (NodeBehavior child : children) {
            endings |= child.endings() & ~(goOn | SKIPS);
            if (!child.may(goOn | SKIPS)) {
                return endings;
            }
            through = (child.may(SKIPS) ? through : 0) | (child.endings() & goOn);
        }
        return endings | through;
    }

    private static int repeated(int child, int again, @Nullable Object times) {
        return Values.number(times) == -1 ? child & ~again : child | again;
    }

    private static int constant(NodeDefinition condition) {
        Port code = condition.ports().get("code");
        Boolean value = code == null ? null : Values.parseBoolean(code.text().strip());
        return value == null ? (SUCCEEDS | FAILS) : value ? SUCCEEDS : FAILS;
    }

    private static Wait waits(NodeDefinition node, List<NodeBehavior> children) {
        NodeCategory category = NodeCategory.of(node);
        return switch (category) {
            case SLEEP -> timer(node.literal("msec"), Wait.NEVER);
            case DELAY -> timer(node.literal("delay_msec"), longest(children));
            case ASK, CALL -> Wait.ON_EVERY_START;
            case SUBTREE,
                    TRANSPARENT,
                    FINALLY,
                    INVERTER,
                    FORCE_SUCCESS,
                    FORCE_FAILURE,
                    REPEAT,
                    RETRY,
                    UNTIL_FAILURE,
                    TIMEOUT -> longest(children);
            case SEQUENCE, FALLBACK, REACTIVE_SEQUENCE, REACTIVE_FALLBACK, PIPELINE ->
                inTurnWait(children, category.goesOnAfter());
            case PARALLEL, IF, WHILE, RECOVERY ->
                children.get(0).waits() == Wait.ON_EVERY_START
                        ? Wait.ON_EVERY_START
                        : longest(children).atMost(Wait.SOMETIMES);
            default ->
                children.isEmpty() ? leafWait(node.model()) : longest(children).atMost(Wait.SOMETIMES);
        };
    }

    private static Wait inTurnWait(List<NodeBehavior> children, int goOn) {
        for (NodeBehavior child : children) {
            if (child.waits() == Wait.ON_EVERY_START) {
                return Wait.ON_EVERY_START;
            }
            if (child.may(~(goOn | SKIPS))) {
                break;
            }
        }
        return longest(children).atMost(Wait.SOMETIMES);
    }

    private static Wait timer(@Nullable Object millis, Wait ifZero) {
        return millis == null ? Wait.SOMETIMES : Values.number(millis) > 0 ? Wait.ON_EVERY_START : ifZero;
    }

    private static Wait leafWait(NodeModel model) {
        if (model.kind() != NodeKind.ACTION) {
            return Wait.NEVER;
        }
        if (!model.has(NodeModel.Trait.ROBOT)) {
            return model.has(NodeModel.Trait.PURE) ? Wait.NEVER : Wait.PERHAPS;
        }
        return model.has(NodeModel.Trait.UNDECLARED) ? Wait.PERHAPS : Wait.ON_EVERY_START;
    }

    private static Wait longest(List<NodeBehavior> children) {
        Wait longest = Wait.NEVER;
        for (NodeBehavior child : children) {
            longest = child.waits().isAtLeast(longest) ? child.waits() : longest;
        }
        return longest;
    }
}
