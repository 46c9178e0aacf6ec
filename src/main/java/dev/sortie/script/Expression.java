package dev.sortie.script;

import org.jspecify.annotations.Nullable;

/**
 * A compiled, immutable piece of a script. Evaluation returns a double, so that numbers are never boxed. NaN means
 * that the value is something else, which is then in {@link Blackboard#held}.
 */
public abstract class Expression {
    static final int NO_SLOT = -1;

    /** How deep evaluation recurses below this expression. */
    final int height;

    // Most operands are entries and constants. Knowing them here saves a virtual call for each.
    private final int plainSlot;
    private final double constant;

    Expression(Expression... operands) {
        this(tallest(operands));
    }

    /** Spares the most frequent expressions an array. */
    Expression(Expression first, Expression second) {
        this(Math.max(first.height, second.height));
    }

    private Expression(int tallest) {
        height = tallest + 1;
        plainSlot = NO_SLOT;
        constant = Double.NaN;
    }

    Expression(int plainSlot, double constant) {
        height = 0;
        this.plainSlot = plainSlot;
        this.constant = constant;
    }

    private static int tallest(Expression[] operands) {
        int tallest = 0;
        for (Expression operand : operands) {
            tallest = Math.max(tallest, operand.height);
        }
        return tallest;
    }

    abstract double evaluate(Blackboard board);

    /** Runs the script for its assignments. */
    public final void run(Blackboard board) {
        evaluate(board);
    }

    /** Runs the script and reads its last value as true or false. */
    public boolean test(Blackboard board) {
        double number = value(board);
        if (Double.isNaN(number)) {
            Boolean flag = board.held instanceof String text ? Values.parseBoolean(text) : null;
            if (flag == null) {
                throw new ScriptException(Values.describe(board.held) + " is neither true nor false");
            }
            return flag;
        }
        return number != 0;
    }

    final double value(Blackboard board) {
        double number = plainSlot >= 0 ? board.numbers[plainSlot] : constant;
        return Double.isNaN(number) ? evaluate(board) : number;
    }

    /** Like {@link #value}, but {@code held} is always right: null for a plain number, else the value. */
    double typedValue(Blackboard board) {
        double number = evaluate(board);
        if (!Double.isNaN(number)) {
            board.held = null;
        }
        return number;
    }

    /** The object behind a constant or an entry, which may hold more digits than a double. Null for the others. */
    @Nullable
    Object stored(Blackboard board) {
        return null;
    }

    final Object boxed(Blackboard board) {
        double number = typedValue(board);
        Object held = board.held;
        return held != null ? held : (Object) number;
    }

    /** The operand that {@link #value} just returned, as an object. For messages and rare paths. */
    static Object operand(double number, @Nullable Object held) {
        return Double.isNaN(number) && held != null ? held : (Object) number;
    }

    /** The number that an operand stands for, numeric text included. */
    static double numeric(double value, @Nullable Object held, String operator) {
        double number = Double.isNaN(value) ? Values.number(held) : value;
        if (Double.isNaN(number)) {
            throw new ScriptException("'" + operator + "' needs a number, not " + Values.describe(held));
        }
        return number;
    }

    /** Runs the script and reads its last value as a number. */
    public final double number(Blackboard board) {
        double value = value(board);
        double number = Double.isNaN(value) ? Values.number(board.held) : value;
        if (Double.isNaN(number)) {
            throw new ScriptException(Values.describe(board.held) + " is no number");
        }
        return number;
    }

    /** False for several statements, of which only the last gives the value. */
    public final boolean isSingle() {
        return !(this instanceof Statements);
    }
}
