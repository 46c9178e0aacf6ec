package dev.sortie.engine;

/** One use of another tree. Its remapping was resolved when it was compiled. */
final class SubTree extends Decorator {
    SubTree(NodeContext context) {
        super(context);
    }

    @Override
    protected int tick(TreeState state) {
        return resetIfEnded(state, child.execute(state));
    }

    /** {@link #execute} for a SubTree without guards. */
    int executePlain(TreeState state) {
        int result;
        try {
            result = tick(state);
        } catch (TickError e) {
            throw interrupted(state, e);
        }
        record(state, result);
        return result;
    }
}
