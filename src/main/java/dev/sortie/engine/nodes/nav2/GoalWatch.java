package dev.sortie.engine.nodes.nav2;

import dev.sortie.engine.Input;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.TreeState;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;

/** Tells a node whether the navigation goal changed. Writing the same goal again is no change. */
final class GoalWatch {
    static final PortModel GOAL = PortModel.optional("goal", PortType.ANY, "{goal}", "The goal to watch.");
    static final PortModel GOALS = PortModel.optional("goals", PortType.ANY, "{goals}", "The list of goals to watch.");

    private final Input goal;
    private final Input goals;
    private final Remembered lastGoal;
    private final Remembered lastGoals;

    GoalWatch(NodeContext context) {
        goal = context.input(GOAL.name());
        goals = context.input(GOALS.name());
        lastGoal = new Remembered(context, GOAL.name());
        lastGoals = new Remembered(context, GOALS.name());
    }

    boolean takeChange(TreeState state) {
        boolean changed = lastGoal.update(state, goal.valueOrNull(state));
        return lastGoals.update(state, goals.valueOrNull(state)) || changed;
    }
}
