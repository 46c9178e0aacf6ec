package dev.sortie.mission;

import dev.sortie.engine.Commands;
import dev.sortie.engine.Program;
import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.Status;
import dev.sortie.engine.TreeState;
import dev.sortie.engine.nodes.AskOperator;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A mission at one moment, detached from its loop, so that it can be written or shown from another thread. */
record Still(MissionSummary summary, Checkpoint.Progress progress, TreeState tree) {
    /** For a tree that is only looked at. */
    static final Commands NO_COMMANDS = new Commands() {
        @Override
        public void start(RemoteAction action, long run, @Nullable Object[] inputs) {
            throw new IllegalStateException("This tree is not for ticking");
        }

        @Override
        public void halt(RemoteAction action, long run) {
            throw new IllegalStateException("This tree is not for ticking");
        }
    };

    MissionView view() {
        Program program = tree.program();
        List<MissionView.Activity> actions = new ArrayList<>();
        List<MissionView.Question> questions = new ArrayList<>();
        for (Checkpoint.OpenAction open : progress.actions()) {
            String path = program.path(open.node());
            if (program.node(open.node()) instanceof AskOperator) {
                questions.add(new MissionView.Question(
                        open.id(),
                        open.node(),
                        path,
                        String.valueOf(open.inputs().get(AskOperator.QUESTION)),
                        Call.options(open.inputs())));
            } else {
                actions.add(new MissionView.Activity(
                        open.id(),
                        open.node(),
                        path,
                        program.definition(open.node()).model().id(),
                        open.inputs(),
                        open.phase(),
                        open.progress(),
                        open.message()));
            }
        }
        return new MissionView(
                summary,
                tree.blackboard(),
                progress.ticks(),
                progress.skippedTicks(),
                progress.overruns(),
                actions,
                questions,
                progress.commands(),
                null,
                null);
    }

    /** The data of a {@code snapshot} event. */
    MissionView snapshot() {
        return view().with(touchedNodes(tree), null);
    }

    static List<MissionView.NodeChange> touchedNodes(TreeState tree) {
        return IntStream.rangeClosed(1, tree.program().size())
                .filter(id -> tree.status(id) != Status.IDLE || tree.lastResult(id) != Status.IDLE)
                .mapToObj(id -> MissionView.NodeChange.of(tree, id))
                .toList();
    }
}
