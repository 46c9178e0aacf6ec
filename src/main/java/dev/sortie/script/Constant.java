package dev.sortie.script;

import org.jspecify.annotations.Nullable;

/** A literal or a named constant. */
final class Constant extends Expression {
    final Object literal;
    private final double number;
    private final @Nullable Object unlessPlain;

    Constant(Object literal) {
        super(NO_SLOT, Values.strictNumber(literal));
        this.literal = literal;
        number = Values.strictNumber(literal);
        unlessPlain = literal instanceof Double ? null : literal;
    }

    @Override
    double evaluate(Blackboard board) {
        board.held = unlessPlain;
        return number;
    }

    @Override
    double typedValue(Blackboard board) {
        return evaluate(board);
    }

    @Override
    Object stored(Blackboard board) {
        return literal;
    }
}
