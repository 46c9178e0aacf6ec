package dev.sortie.script;

import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** Turns a script into an expression, by precedence climbing. The precedences are BehaviorTree.CPP's. */
final class Parser {
    private static final int ASSIGNMENT = 1;
    private static final int CHOICE = 2;
    private static final int COMPARISON = 5;
    private static final int PREFIX = 10;

    private final Lexer lexer;
    private final Names names;
    private int nesting;

    Parser(String source, Names names) {
        this.lexer = new Lexer(source);
        this.names = names;
    }

    Expression script() {
        List<Expression> statements = new ArrayList<>();
        do {
            statements.add(expression(ASSIGNMENT));
            while (lexer.isAt(";")) {
                lexer.advance();
            }
        } while (lexer.kind != Lexer.Kind.END);
        return statements.size() == 1 ? statements.get(0) : new Statements(statements);
    }

    private Expression expression(int loosest) {
        checkDepth(++nesting);
        Expression left = lexer.kind == Lexer.Kind.NAME ? nameOrAssignment(loosest) : operand();
        for (int binding = binding(); binding >= loosest; binding = binding()) {
            left = switch (binding) {
                case ASSIGNMENT -> throw lexer.error("only an entry can stand left of '" + lexer.text + "'");
                case CHOICE -> choice(left);
                case COMPARISON -> comparison(left);
                default -> binary(left, binding);
            };
            checkDepth(left.height);
        }
        nesting--;
        return left;
    }

    private void checkDepth(int depth) {
        if (depth > Script.MAX_NESTING) {
            throw lexer.error("the script nests deeper than the limit of " + Script.MAX_NESTING + " levels");
        }
    }

    private int binding() {
        if (lexer.kind != Lexer.Kind.SYMBOL) {
            return 0;
        }
        return switch (lexer.text) {
            case ":=", "=", "+=", "-=", "*=", "/=" -> ASSIGNMENT;
            case "?" -> CHOICE;
            case "||" -> 3;
            case "&&" -> 4;
            case "==", "!=", "<", ">", "<=", ">=" -> COMPARISON;
            case "|", "^" -> 6;
            case "&" -> 7;
            case "+", "-", ".." -> 8;
            case "*", "/" -> 9;
            default -> 0;
        };
    }

    private Expression nameOrAssignment(int loosest) {
        String name = next();
        Object constant = names.constant(name);
        if (binding() != ASSIGNMENT || loosest > ASSIGNMENT) {
            return constant != null ? new Constant(constant) : names.read(name);
        }
        if (constant != null || name.contains(".")) {
            String what =
                    constant != null ? "a constant" : name.startsWith(Reference.TELEMETRY) ? "telemetry" : "a field";
            throw lexer.error("'" + name + "' is " + what + " and cannot be written");
        }
        String operator = next();
        Expression source = expression(ASSIGNMENT);
        if (!operator.equals(":=") && !operator.equals("=")) {
            source = new Arithmetic(operator.charAt(0), names.read(name), source);
        }
        return new Assignment(name, operator.equals(":="), source, names);
    }

    private Expression operand() {
        if (lexer.kind == Lexer.Kind.LITERAL) {
            Constant constant = new Constant(lexer.literal);
            lexer.advance();
            return constant;
        }
        if (lexer.isAt("(")) {
            lexer.advance();
            Expression inner = expression(ASSIGNMENT);
            expect(")");
            return inner;
        }
        if (!lexer.isAt("!") && !lexer.isAt("-") && !lexer.isAt("~")) {
            throw lexer.unexpected("a value");
        }
        String operator = next();
        Expression operand = expression(PREFIX);
        if (operator.equals("-") && operand instanceof Constant constant && constant.literal instanceof Number number) {
            return new Constant(
                    number instanceof Double plain
                            ? (Object) (-plain)
                            : Values.of(new BigInteger(number.toString()).negate()));
        }
        return operator.equals("!") ? new Truth.Not(operand) : new Unary(operator, operand);
    }

    private Expression choice(Expression condition) {
        lexer.advance();
        Expression then = expression(ASSIGNMENT);
        expect(":");
        return new Choice(condition, then, expression(CHOICE));
    }

    private Expression comparison(Expression first) {
        List<Relation> relations = new ArrayList<>();
        List<Expression> operands = new ArrayList<>(List.of(first));
        while (binding() == COMPARISON) {
            relations.add(requireNonNull(Relation.of(next())));
            operands.add(expression(COMPARISON + 1));
        }
        if (relations.size() > 1) {
            return new Comparison.Chain(relations.toArray(Relation[]::new), operands.toArray(Expression[]::new), names);
        }
        Relation relation = relations.get(0);
        Comparison general = new Comparison(relation, first, operands.get(1), names);
        if ((relation == Relation.EQUAL || relation == Relation.UNEQUAL)
                && first instanceof Reference entry
                && operands.get(1) instanceof Constant constant
                && constant.literal instanceof String text) {
            return new Comparison.WithText(entry, text, relation == Relation.EQUAL, general);
        }
        return general;
    }

    private Expression binary(Expression left, int binding) {
        String operator = next();
        Expression right = expression(binding + 1);
        return switch (operator) {
            case "||", "&&" -> new Truth.Junction(operator.equals("||"), left, right);
            case "|", "^", "&" -> new Bitwise(operator, left, right);
            case ".." -> new Concatenation(left, right);
            default -> new Arithmetic(operator.charAt(0), left, right);
        };
    }

    private String next() {
        String text = lexer.text;
        lexer.advance();
        return text;
    }

    private void expect(String symbol) {
        if (!lexer.isAt(symbol)) {
            throw lexer.unexpected("'" + symbol + "'");
        }
        lexer.advance();
    }
}
