package dev.sortie.script;

/** {@code & | ^} on whole numbers. */
final class Bitwise extends Expression {
    private static final double LONG_RANGE = 0x1p63;

    private final String operator;
    private final Expression left;
    private final Expression right;

    Bitwise(String operator, Expression left, Expression right) {
        super(left, right);
        this.operator = operator;
        this.left = left;
        this.right = right;
    }

    @Override
    double evaluate(Blackboard board) {
        long a = whole(left, board);
        long b = whole(right, board);
        return (double)
                switch (operator.charAt(0)) {
                    case '&' -> a & b;
                    case '|' -> a | b;
                    default -> a ^ b;
                };
    }

    private long whole(Expression operand, Blackboard board) {
        double number = numeric(operand.value(board), board.held, operator);
        if (number != Math.rint(number) || Math.abs(number) >= LONG_RANGE) {
            throw new ScriptException("'" + operator + "' needs a whole number, not " + Values.describe(number));
        }
        return (long) number;
    }
}
