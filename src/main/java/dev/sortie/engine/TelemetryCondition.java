package dev.sortie.engine;

import static dev.sortie.engine.Status.FAILURE;
import static dev.sortie.engine.Status.SUCCESS;

import dev.sortie.script.Reference;

/**
 * A robot's condition: the telemetry entry of its name. A missing entry is an error rather than FAILURE, which an
 * Inverter would turn into permission to move.
 */
final class TelemetryCondition extends Node {
    final int slot;
    private final Reference telemetry;

    TelemetryCondition(NodeContext context) {
        super(context);
        telemetry = context.telemetry(context.definition().model().id());
        slot = telemetry.slot();
    }

    @Override
    protected int tick(TreeState state) {
        double value = state.board.number(slot);
        return value == 1 || (value != 0 && telemetry.test(state.board)) ? SUCCESS : FAILURE;
    }
}
