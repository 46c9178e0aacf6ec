package dev.sortie.script;

import static java.util.Objects.requireNonNull;

import dev.sortie.memory.HeapSize;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns a script into an expression, by precedence climbing. The precedences are BehaviorTree.CPP's. */
final class Parser {
    private static final int ASSIGNMENT = 1;
    private static final int CHOICE = 2;
    private static final int COMPARISON = 5;
    private static final int PREFIX = 10;

    private static final int BYTES_OF_AN_OPERATOR = 48;
    private static final int BYTES_OF_AN_ASSIGNMENT = 56;

    /** The literals that all scripts share. */
    private static final Map<Object, Constant> FREQUENT = Stream.<Object>concat(
                    Stream.of(true, false),
                    IntStream.rangeClosed(-1, 100).asDoubleStream().boxed())
            .collect(Collectors.toMap(literal -> literal, Constant::new));

    private final Lexer lexer;
    private final Names names;
    private final Names namesForTicks;
    private final Function<String, Reference> newReference;

    // Expressions never change, so a script needs one of each name and literal.
    private final Map<String, Reference> references = new HashMap<>(2);
    private final Map<Object, Constant> constants = new HashMap<>(2);
    private final Map<String, String> written = new HashMap<>(2);
    private long bytes = BYTES_OF_AN_OPERATOR;
    private int nesting;

    Parser(String source, Names names) {
        this.lexer = new Lexer(source);
        this.names = names;
        namesForTicks = names.forTicks();
        newReference = names::read;
    }

    Expression script() {
        List<Expression> statements = new ArrayList<>();
        do {
            statements.add(expression(ASSIGNMENT));
            while (lexer.isAt(";")) {
                lexer.advance();
            }
        } while (lexer.kind != Lexer.Kind.END);
        names.count(
                bytes + (statements.size() == 1 ? 0 : BYTES_OF_AN_OPERATOR + HeapSize.references(statements.size())));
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
            bytes += BYTES_OF_AN_OPERATOR;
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
            return constant != null ? constant(constant) : reference(name);
        }
        if (constant != null || name.contains(".")) {
            String what =
                    constant != null ? "a constant" : name.startsWith(Reference.TELEMETRY) ? "telemetry" : "a field";
            throw lexer.error("'" + name + "' is " + what + " and cannot be written");
        }
        String operator = next();
        Expression source = expression(ASSIGNMENT);
        if (!operator.equals(":=") && !operator.equals("=")) {
            source = new Arithmetic(operator.charAt(0), reference(name), source);
            bytes += BYTES_OF_AN_OPERATOR;
        }
        String first = written.putIfAbsent(name, name);
        bytes += BYTES_OF_AN_ASSIGNMENT + (first == null ? HeapSize.text(name.length()) : 0);
        return new Assignment(
                first == null ? name : first, names.write(name), operator.equals(":="), source, namesForTicks);
    }

    private Expression operand() {
        if (lexer.kind == Lexer.Kind.LITERAL) {
            Constant constant = constant(lexer.literal);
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
            return constant(
                    number instanceof Double plain
                            ? (Object) (-plain)
                            : Values.of(new BigInteger(number.toString()).negate()));
        }
        bytes += BYTES_OF_AN_OPERATOR;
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
            bytes += 2 * HeapSize.references(operands.size());
            return new Comparison.Chain(
                    relations.toArray(Relation[]::new), operands.toArray(Expression[]::new), namesForTicks);
        }
        Relation relation = relations.get(0);
        Comparison general = new Comparison(relation, first, operands.get(1), namesForTicks);
        if ((relation == Relation.EQUAL || relation == Relation.UNEQUAL)
                && first instanceof Reference entry
                && operands.get(1) instanceof Constant constant
                && constant.literal instanceof String text) {
            bytes += BYTES_OF_AN_OPERATOR;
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

    private Reference reference(String name) {
        return references.computeIfAbsent(name, newReference);
    }

    private Constant constant(Object literal) {
        Constant constant = FREQUENT.get(literal);
        constant = constant != null ? constant : constants.get(literal);
        if (constant == null) {
            bytes += BYTES_OF_AN_OPERATOR + HeapSize.NUMBER + Values.bytes(literal);
            constant = new Constant(literal);
            constants.put(literal, constant);
        }
        return constant;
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
