package dev.sortie.script;

import org.jspecify.annotations.Nullable;

/** One comparison. Against a number, numeric text and the name of a constant count as their numbers. */
final class Comparison extends Truth {
    private final Relation relation;
    private final Expression left;
    private final Expression right;
    private final Names names;

    Comparison(Relation relation, Expression left, Expression right, Names names) {
        super(left, right);
        this.relation = relation;
        this.left = left;
        this.right = right;
        this.names = names;
    }

    @Override
    public boolean test(Blackboard board) {
        double a = left.value(board);
        Object heldA = board.held;
        double b = right.value(board);
        // False for NaN, and for numbers so large that a double may have rounded them.
        if (Math.abs(a) + Math.abs(b) < Values.EXACT_IN_DOUBLE) {
            return relation.holds(a, b);
        }
        return compare(relation, a, exact(left, a, heldA, board), b, exact(right, b, board.held, board), names);
    }

    private static @Nullable Object exact(Expression operand, double number, @Nullable Object held, Blackboard board) {
        return Double.isNaN(number) ? held : operand.stored(board);
    }

    private static boolean compare(
            Relation relation, double a, @Nullable Object heldA, double b, @Nullable Object heldB, Names names) {
        if (Double.isNaN(a) == Double.isNaN(b)) {
            return relation.holds(a, heldA, b, heldB);
        }
        return relation.holds(a, constantOr(heldA, names), b, constantOr(heldB, names));
    }

    private static @Nullable Object constantOr(@Nullable Object held, Names names) {
        Object constant = held instanceof String name ? names.constant(name) : null;
        return constant != null ? constant : held;
    }

    /** {@code 0 < x < 5}: every link holds, and each operand is evaluated once. */
    static final class Chain extends Truth {
        private final Relation[] relations;
        private final Expression[] operands;
        private final Names names;

        Chain(Relation[] relations, Expression[] operands, Names names) {
            super(operands);
            this.relations = relations;
            this.operands = operands;
            this.names = names;
        }

        @Override
        public boolean test(Blackboard board) {
            double a = operands[0].value(board);
            for (int i = 0; i < relations.length; i++) {
                Object heldA = exact(operands[i], a, board.held, board);
                double b = operands[i + 1].value(board);
                if (!compare(relations[i], a, heldA, b, exact(operands[i + 1], b, board.held, board), names)) {
                    return false;
                }
                a = b;
            }
            return true;
        }
    }

    /** {@code mode == 'patrol'}, the commonest test on text. Leaves any other value to the general comparison. */
    static final class WithText extends Truth {
        private final int slot;
        private final String text;
        private final boolean ifEqual;
        private final Comparison general;

        WithText(Reference entry, String text, boolean ifEqual, Comparison general) {
            super(general);
            this.slot = entry.slot();
            this.text = text;
            this.ifEqual = ifEqual;
            this.general = general;
        }

        @Override
        public boolean test(Blackboard board) {
            return board.objects[slot] instanceof String value ? value.equals(text) == ifEqual : general.test(board);
        }
    }
}
