package dev.sortie.mission.checkpoint;

import dev.sortie.engine.Commands;
import dev.sortie.engine.Program;
import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.Status;
import dev.sortie.engine.TreeState;
import dev.sortie.engine.nodes.AskOperator;
import dev.sortie.memory.Work;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.MissionView;
import dev.sortie.model.TreeView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A mission at one moment, detached from its loop, so that it can be written or shown from another thread. */
public record MissionSnapshot(MissionSummary summary, Checkpoint.Progress progress, TreeState tree) {
    /** In a snapshot event, as an object and as JSON. */
    private static final int BYTES_OF_A_NODE = 160;

    /** For a tree that is only looked at. */
    public static final Commands NO_COMMANDS = new Commands() {
        @Override
        public void start(RemoteAction action, long run, @Nullable Object[] inputs) {
            throw new IllegalStateException("This tree is not for ticking");
        }

        @Override
        public void halt(RemoteAction action, long run) {
            throw new IllegalStateException("This tree is not for ticking");
        }
    };

    public MissionView view() {
        Program program = tree.program();
        List<MissionView.Activity> actions = new ArrayList<>();
        List<MissionView.Question> questions = new ArrayList<>();
        for (Checkpoint.OpenAction open : progress.actions()) {
            String path = program.path(open.node());
            RemoteAction node = open.nodeIn(program);
            switch (node.target()) {
                case OPERATOR ->
                    questions.add(new MissionView.Question(
                            open.id(),
                            open.node(),
                            path,
                            String.valueOf(open.inputs().get(AskOperator.QUESTION)),
                            AskOperator.options(open.inputs())));
                case ROBOT, SERVICE, RESOURCE, RENDEZVOUS ->
                    actions.add(new MissionView.Activity(
                            open.id(),
                            open.node(),
                            path,
                            node.type(),
                            open.inputs(),
                            open.halted() ? List.of() : node.staleInputs(tree, open.inputs()),
                            open.phase(),
                            open.progress(),
                            open.message()));
            }
        }
        return new MissionView(
                summary,
                tree.blackboard(),
                progress.paused() && !summary.state().isFinal(),
                progress.ticks(),
                progress.skippedTicks(),
                progress.overruns(),
                actions,
                questions,
                progress.commands(),
                null,
                null);
    }

    public TreeView treeView() {
        Map<Integer, Map<String, Object>> sent = new HashMap<>();
        progress.actions().stream()
                .filter(open -> !open.halted())
                .forEach(open -> sent.put(open.node(), open.inputs()));
        return TreeView.of(tree, sent);
    }

    /** The data of a {@code snapshot} event. */
    public MissionView viewWithNodes() {
        Work.expect(tree.board().bytes());
        return view().with(touchedNodes(tree), null);
    }

    public static List<MissionView.NodeChange> touchedNodes(TreeState tree) {
        Work.count((long) tree.program().size() * BYTES_OF_A_NODE);
        return IntStream.rangeClosed(1, tree.program().size())
                .filter(id -> tree.status(id) != Status.IDLE || tree.lastResult(id) != Status.IDLE)
                .mapToObj(id -> MissionView.NodeChange.of(tree, id))
                .toList();
    }
}
