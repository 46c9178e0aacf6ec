package dev.sortie.script;

import org.jspecify.annotations.Nullable;

/** {@code :=} and {@code =}. An entry stays a number or stays text, which catches most mistyped assignments. */
final class Assignment extends Expression {
    private final String name;
    private final int slot;
    private final boolean creates;
    private final Expression source;
    private final Names names;

    /** The source if that is a number written out, and otherwise NaN. */
    private final double plainNumber;

    Assignment(String name, int slot, boolean creates, Expression source, Names names) {
        super(source);
        this.name = name;
        this.slot = slot;
        this.creates = creates;
        this.source = source;
        this.names = names;
        plainNumber =
                source instanceof Constant constant && constant.literal instanceof Double number ? number : Double.NaN;
    }

    @Override
    double evaluate(Blackboard board) {
        if (!Double.isNaN(plainNumber)) {
            return store(board, plainNumber, null);
        }
        if (source instanceof Arithmetic arithmetic) {
            double number = arithmetic.evaluate(board);
            return store(board, number, Double.isNaN(number) ? board.held : null);
        }
        double number = source.typedValue(board);
        return store(board, number, board.held);
    }

    @Override
    double typedValue(Blackboard board) {
        double number = evaluate(board);
        board.held = board.objects[slot];
        return number;
    }

    private double store(Blackboard board, double number, @Nullable Object object) {
        if (Double.isFinite(number) && !Double.isNaN(board.numbers[slot])) {
            board.store(slot, number, object);
            return number;
        }
        return storeChecked(board, number, object);
    }

    private double storeChecked(Blackboard board, double number, @Nullable Object object) {
        if (Double.isInfinite(number)) {
            throw new ScriptException("the value for '" + name + "' is infinite");
        }
        if (!creates && !board.isSet(slot) && !names.isDeclared(slot)) {
            throw new ScriptException("the entry '" + name + "' does not exist yet; create it with := instead of =");
        }
        if (object instanceof String text && !Double.isNaN(board.numbers[slot])) {
            board.set(slot, asNumber(text));
            return board.numbers[slot];
        }
        if (!Double.isNaN(number) && board.objects[slot] instanceof String old && Double.isNaN(Values.number(old))) {
            if (object instanceof Spelled spelled) {
                board.set(slot, spelled.text());
                return board.hold(spelled.text());
            }
            throw new ScriptException("the entry '" + name + "' holds the text " + Values.describe(old)
                    + " and cannot take " + Values.describe(object != null ? object : (Object) number));
        }
        board.store(slot, number, object);
        return number;
    }

    private Object asNumber(String text) {
        Object converted = Values.parseNumber(text);
        converted = converted != null ? converted : Values.parseBoolean(text);
        converted = converted != null ? converted : names.constant(text);
        if (converted == null) {
            throw new ScriptException(
                    "the entry '" + name + "' holds a number and cannot take the text " + Values.describe(text));
        }
        return converted;
    }
}
