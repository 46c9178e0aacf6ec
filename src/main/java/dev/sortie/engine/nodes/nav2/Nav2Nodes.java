package dev.sortie.engine.nodes.nav2;

import dev.sortie.engine.NodeType;
import java.util.List;

/** The list of Nav2's node types. */
public final class Nav2Nodes {
    public static final List<NodeType> TYPES = List.of(
            PipelineSequence.TYPE,
            NonblockingSequence.TYPE,
            PersistentSequence.TYPE,
            RecoveryNode.TYPE,
            RoundRobin.TYPE,
            RateController.TYPE,
            DistanceController.TYPE,
            SpeedController.TYPE,
            GoalUpdatedController.TYPE,
            SingleTrigger.TYPE,
            GoalUpdater.TYPE,
            PathLongerOnApproach.TYPE);

    private Nav2Nodes() {}
}
