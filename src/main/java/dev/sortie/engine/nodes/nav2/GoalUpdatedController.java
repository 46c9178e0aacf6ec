package dev.sortie.engine.nodes.nav2;

import static dev.sortie.engine.Status.RUNNING;

import dev.sortie.engine.Decorator;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.TreeState;
import dev.sortie.engine.nodes.Models;
import dev.sortie.tree.NodeModel;

/** Runs its child at once, and again whenever the goal changes. It is RUNNING in between. */
final class GoalUpdatedController extends Decorator {
    static final NodeType TYPE = NodeType.of(
            Models.decorator(
                            "GoalUpdatedController",
                            "Runs its child again whenever the goal changes.",
                            GoalWatch.GOAL,
                            GoalWatch.GOALS)
                    .with(NodeModel.Trait.CACHING),
            GoalUpdatedController::new);

    private final GoalWatch goal;

    private GoalUpdatedController(NodeContext context) {
        super(context);
        goal = new GoalWatch(context);
    }

    @Override
    protected int tick(TreeState state) {
        return goal.takeChange(state) || isIdle(state) || child.status(state) == RUNNING ? tickChild(state) : RUNNING;
    }
}
