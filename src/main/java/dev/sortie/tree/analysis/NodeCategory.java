package dev.sortie.tree.analysis;

import dev.sortie.tree.NodeDefinition;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Groups the node types that tick their children alike. The analysis assumes nothing about a type that is not listed.
 */
enum NodeCategory {
    SEQUENCE("Sequence", "AsyncSequence", "SequenceWithMemory", "SequenceStar"),
    FALLBACK("Fallback", "AsyncFallback"),
    REACTIVE_SEQUENCE("ReactiveSequence"),
    REACTIVE_FALLBACK("ReactiveFallback"),
    PIPELINE("PipelineSequence"),
    PERSISTENT("PersistentSequence"),
    PARALLEL("Parallel", "ParallelAll"),
    IF("IfThenElse"),
    WHILE("WhileDoElse"),
    SWITCH("Switch2", "Switch3", "Switch4", "Switch5", "Switch6"),
    RECOVERY("RecoveryNode"),
    INVERTER("Inverter"),
    FORCE_SUCCESS("ForceSuccess"),
    FORCE_FAILURE("ForceFailure"),
    REPEAT("Repeat"),
    FOR_EACH("ForEach"),
    RETRY("RetryUntilSuccessful"),
    UNTIL_FAILURE("KeepRunningUntilFailure"),
    TIMEOUT("Timeout"),
    PRECONDITION("Precondition"),
    DELAY("Delay"),
    SLEEP("Sleep"),
    ASK("AskOperator"),
    CALL("HttpRequest"),
    ALWAYS_SUCCESS("AlwaysSuccess", "Script", "UnsetBlackboard"),
    ALWAYS_FAILURE("AlwaysFailure"),
    SCRIPT_CONDITION("ScriptCondition"),
    SET("SetBlackboard"),
    WATCH("WasEntryUpdated", "SkipUnlessUpdated", "WaitValueUpdate"),
    FINALLY("Finally"),
    /** Decorators that give their child's result. */
    TRANSPARENT("Uninterruptible", "Restartable", "RestartOnChange", "WithResource"),
    SUBTREE,
    OTHER;

    private static final Map<String, NodeCategory> BY_TYPE = Stream.of(values())
            .flatMap(category -> category.types.stream().map(type -> Map.entry(type, category)))
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

    @SuppressWarnings("ImmutableEnumChecker") // The list is immutable.
    private final List<String> types;

    NodeCategory(String... types) {
        this.types = List.of(types);
    }

    static NodeCategory of(NodeDefinition node) {
        NodeModel model = node.model();
        if (model.kind() == NodeKind.SUBTREE) {
            return SUBTREE;
        }
        NodeCategory named = BY_TYPE.getOrDefault(model.id(), OTHER);
        boolean plugin =
                (named == FINALLY || named == TRANSPARENT || named == CALL) && !model.has(NodeModel.Trait.YIELDS_NAME);
        return model.has(NodeModel.Trait.ROBOT) || plugin ? OTHER : named;
    }

    boolean isSequence() {
        return this == SEQUENCE || this == REACTIVE_SEQUENCE || this == PIPELINE;
    }

    boolean isFallback() {
        return this == FALLBACK || this == REACTIVE_FALLBACK;
    }

    boolean isReactive() {
        return this == REACTIVE_SEQUENCE || this == REACTIVE_FALLBACK;
    }

    /** Whether the child at this index is ticked again while a later child runs. */
    boolean rechecks(int child) {
        return isReactive() || this == PIPELINE || (this == WHILE && child == 0);
    }

    /** The result of a child after which a sequence or a fallback ticks the next. */
    int goesOnAfter() {
        return isFallback() ? NodeBehavior.FAILS : NodeBehavior.SUCCEEDS;
    }
}
