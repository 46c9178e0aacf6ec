package dev.sortie.script;

/** {@code + - * /}. Plus also joins two texts. */
final class Arithmetic extends Expression {
    private final char operator;
    private final Expression left;
    private final Expression right;

    Arithmetic(char operator, Expression left, Expression right) {
        super(left, right);
        this.operator = operator;
        this.left = left;
        this.right = right;
    }

    @Override
    double evaluate(Blackboard board) {
        double a = left.value(board);
        if (Double.isNaN(a)) {
            Object first = operand(a, board.held);
            return mixed(board, first, right.boxed(board));
        }
        double b = right.value(board);
        double result = apply(a, b);
        return Double.isNaN(result) ? mixed(board, a, operand(b, board.held)) : result;
    }

    private double apply(double a, double b) {
        if (operator == '+') {
            return a + b;
        }
        if (operator == '-') {
            return a - b;
        }
        return operator == '*' ? a * b : a / b;
    }

    private double mixed(Blackboard board, Object a, Object b) {
        if (operator == '+' && a instanceof String first && b instanceof String second) {
            return board.join(first, second);
        }
        String symbol = String.valueOf(operator);
        double result = apply(numeric(a, symbol), numeric(b, symbol));
        if (Double.isNaN(result)) {
            throw new ScriptException(Values.describe(a) + " " + symbol + " " + Values.describe(b) + " has no value");
        }
        return result;
    }
}
