package dev.sortie.engine.nodes;

import static dev.sortie.engine.Status.FAILURE;
import static dev.sortie.engine.Status.SUCCESS;

import dev.sortie.engine.FixedResult;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.Status;
import dev.sortie.engine.nodes.http.HttpRequest;
import dev.sortie.engine.nodes.nav2.Nav2Nodes;
import dev.sortie.engine.nodes.v3.BlackboardCheck;
import dev.sortie.engine.nodes.v3.SequenceStar;
import java.util.List;
import java.util.stream.Stream;

/** The list of built-in node types. */
public final class BuiltInNodes {
    private BuiltInNodes() {}

    public static List<NodeType> all() {
        return Stream.of(
                        Sequence.TYPES,
                        Reactive.TYPES,
                        Parallel.TYPES,
                        ParallelAll.TYPES,
                        IfThenElse.TYPES,
                        WhileDoElse.TYPES,
                        TryCatch.TYPES,
                        Switch.TYPES,
                        Mapping.TYPES,
                        Repeat.TYPES,
                        Timeout.TYPES,
                        Delay.TYPES,
                        RunOnce.TYPES,
                        Precondition.TYPES,
                        LoopNode.TYPES,
                        ForEach.TYPES,
                        WhenUpdated.TYPES,
                        Throttle.TYPES,
                        CachedCondition.TYPES,
                        InterruptionNodes.TYPES,
                        SharingNodes.TYPES,
                        Nav2Nodes.TYPES,
                        SequenceStar.TYPES,
                        BlackboardCheck.TYPES,
                        List.of(always("AlwaysSuccess", SUCCESS), always("AlwaysFailure", FAILURE)),
                        RunScript.TYPES,
                        ScriptCondition.TYPES,
                        SetBlackboard.TYPES,
                        UnsetBlackboard.TYPES,
                        Sleep.TYPES,
                        AskOperator.TYPES,
                        HttpRequest.TYPES,
                        WasEntryUpdated.TYPES)
                .flatMap(List::stream)
                .toList();
    }

    private static NodeType always(String id, int result) {
        return NodeType.of(
                Models.action(id, "Returns " + Status.name(result) + "."), context -> new FixedResult(context, result));
    }
}
