package dev.sortie.script;

/** {@code a .. b}: both sides as text. */
final class Concatenation extends Expression {
    private final Expression left;
    private final Expression right;

    Concatenation(Expression left, Expression right) {
        super(left, right);
        this.left = left;
        this.right = right;
    }

    @Override
    double evaluate(Blackboard board) {
        return board.join(Values.text(left.boxed(board)), Values.text(right.boxed(board)));
    }
}
