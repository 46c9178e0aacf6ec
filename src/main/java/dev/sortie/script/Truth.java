package dev.sortie.script;

/** An expression whose value is true or false. */
abstract class Truth extends Expression {
    Truth(Expression... operands) {
        super(operands);
    }

    @Override
    public abstract boolean test(Blackboard board);

    @Override
    double evaluate(Blackboard board) {
        return test(board) ? 1 : 0;
    }

    @Override
    final double typedValue(Blackboard board) {
        return board.hold(test(board));
    }

    /** {@code !x}. */
    static final class Not extends Truth {
        private final Expression operand;

        Not(Expression operand) {
            super(operand);
            this.operand = operand;
        }

        @Override
        public boolean test(Blackboard board) {
            return !operand.test(board);
        }
    }

    /** {@code &&} and {@code ||}, which stop early. */
    static final class Junction extends Truth {
        private final boolean decisive;
        private final Expression left;
        private final Expression right;

        Junction(boolean decisive, Expression left, Expression right) {
            super(left, right);
            this.decisive = decisive;
            this.left = left;
            this.right = right;
        }

        @Override
        public boolean test(Blackboard board) {
            return left.test(board) == decisive ? decisive : right.test(board);
        }
    }
}
