package dev.sortie.engine;

/** One use of another tree. Its remapping was resolved when it was compiled. */
final class SubTree extends Decorator {
    SubTree(NodeContext context) {
        super(context);
    }

    @Override
    protected int tick(TreeState state) {
        return tickChild(state);
    }
}
