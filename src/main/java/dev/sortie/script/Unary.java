package dev.sortie.script;

/** {@code -x} and {@code ~x}. */
final class Unary extends Expression {
    private final String operator;
    private final Expression operand;

    Unary(String operator, Expression operand) {
        super(operand);
        this.operator = operator;
        this.operand = operand;
    }

    @Override
    double evaluate(Blackboard board) {
        double number = numeric(operand.value(board), board.held, operator);
        return operator.charAt(0) == '-' ? -number : (double) ~(long) number;
    }
}
