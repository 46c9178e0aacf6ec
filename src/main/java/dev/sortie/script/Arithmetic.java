package dev.sortie.script;

import org.jspecify.annotations.Nullable;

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
        Object heldA = board.held;
        double b = right.value(board);
        double result = apply(a, b);
        return Double.isNaN(result) ? mixed(board, a, heldA, b, board.held) : result;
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

    private double mixed(Blackboard board, double a, @Nullable Object heldA, double b, @Nullable Object heldB) {
        if (operator == '+'
                && Double.isNaN(a)
                && Double.isNaN(b)
                && heldA instanceof String first
                && heldB instanceof String second) {
            return board.join(first, second);
        }
        String symbol = switch (operator) {
            case '+' -> "+";
            case '-' -> "-";
            case '*' -> "*";
            default -> "/";
        };
        double result = apply(numeric(a, heldA, symbol), numeric(b, heldB, symbol));
        if (Double.isNaN(result)) {
            throw new ScriptException(Values.describe(operand(a, heldA)) + " " + symbol + " "
                    + Values.describe(operand(b, heldB)) + " has no value");
        }
        return result;
    }
}
