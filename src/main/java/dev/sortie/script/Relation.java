package dev.sortie.script;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The six comparisons, each as the set of orderings in which it holds. */
enum Relation {
    EQUAL("==", false, true, false),
    UNEQUAL("!=", true, false, true),
    LESS("<", true, false, false),
    GREATER(">", false, false, true),
    AT_MOST("<=", true, true, false),
    AT_LEAST(">=", false, true, true);

    private final String symbol;
    private final boolean ifLess;
    private final boolean ifEqual;
    private final boolean ifGreater;

    /** Only {@code ==} and {@code !=} are tolerant. */
    private final double tolerance;

    Relation(String symbol, boolean ifLess, boolean ifEqual, boolean ifGreater) {
        this.symbol = symbol;
        this.ifLess = ifLess;
        this.ifEqual = ifEqual;
        this.ifGreater = ifGreater;
        tolerance = ifLess == ifGreater ? Values.EPSILON : 0;
    }

    static @Nullable Relation of(String symbol) {
        for (Relation relation : values()) {
            if (relation.symbol.equals(symbol)) {
                return relation;
            }
        }
        return null;
    }

    boolean holds(double a, double b) {
        double difference = a - b;
        if (difference > tolerance) {
            return ifGreater;
        }
        return difference < -tolerance ? ifLess : ifEqual;
    }

    /** Compares two operands, each given as its number or NaN, and as its object if it has one. */
    boolean holds(double a, @Nullable Object heldA, double b, @Nullable Object heldB) {
        boolean firstIsNumber = !Double.isNaN(a);
        boolean secondIsNumber = !Double.isNaN(b);
        if (!firstIsNumber && !secondIsNumber) {
            if (heldA instanceof String first && heldB instanceof String second) {
                return holds(first.compareTo(second), 0);
            }
            if (ifLess == ifGreater && !(heldA instanceof String) && !(heldB instanceof String)) {
                return Objects.equals(heldA, heldB) == ifEqual;
            }
        }
        double first = firstIsNumber ? a : Values.number(heldA);
        double second = secondIsNumber ? b : Values.number(heldB);
        if (Double.isNaN(first) || Double.isNaN(second)) {
            if (isText(heldA) && isText(heldB)) {
                return holds(String.valueOf(heldA).compareTo(String.valueOf(heldB)), 0);
            }
            throw new ScriptException("'" + symbol + "' cannot compare " + Values.describe(Expression.operand(a, heldA))
                    + " with " + Values.describe(Expression.operand(b, heldB)));
        }
        return first == second ? holds(Values.compareDigits(first, heldA, heldB), 0) : holds(first, second);
    }

    private static boolean isText(@Nullable Object held) {
        return held instanceof String || held instanceof Spelled;
    }
}
