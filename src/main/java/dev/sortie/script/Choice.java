package dev.sortie.script;

/** {@code condition ? a : b}. Text counts as true unless it is empty. */
final class Choice extends Expression {
    private final Expression condition;
    private final Expression then;
    private final Expression otherwise;

    Choice(Expression condition, Expression then, Expression otherwise) {
        super(condition, then, otherwise);
        this.condition = condition;
        this.then = then;
        this.otherwise = otherwise;
    }

    @Override
    double evaluate(Blackboard board) {
        return choose(board).value(board);
    }

    @Override
    double typedValue(Blackboard board) {
        return choose(board).typedValue(board);
    }

    private Expression choose(Blackboard board) {
        if (condition instanceof Truth truth) {
            return truth.test(board) ? then : otherwise;
        }
        double number = condition.value(board);
        if (!Double.isNaN(number)) {
            return number != 0 ? then : otherwise;
        }
        if (board.held instanceof String text) {
            return text.isEmpty() ? otherwise : then;
        }
        throw new ScriptException(Values.describe(board.held) + " is neither true nor false");
    }
}
