package dev.sortie.script;

import java.util.List;

/** Several statements; the value is the last one's. */
final class Statements extends Expression {
    private final Expression[] leading;
    private final Expression last;

    Statements(List<Expression> statements) {
        super(statements.toArray(Expression[]::new));
        leading = statements.subList(0, statements.size() - 1).toArray(Expression[]::new);
        last = statements.get(leading.length);
    }

    @Override
    double evaluate(Blackboard board) {
        for (Expression statement : leading) {
            statement.evaluate(board);
        }
        return last.value(board);
    }
}
