package dev.sortie.engine;

/** A leaf that always gives the same result. */
public final class FixedResult extends Node {
    private final int result;

    public FixedResult(NodeContext context, int result) {
        super(context);
        this.result = result;
    }

    @Override
    protected int tick(TreeState state) {
        return result;
    }
}
