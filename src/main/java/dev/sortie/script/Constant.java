package dev.sortie.script;

/** A literal or a named constant. */
final class Constant extends Expression {
    final Object literal;

    Constant(Object literal) {
        super(NO_SLOT, Values.strictNumber(literal));
        this.literal = literal;
    }

    @Override
    double evaluate(Blackboard board) {
        return board.hold(literal);
    }
}
