package dev.sortie.script;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Cuts a script into tokens, one at a time. */
final class Lexer {
    enum Kind {
        LITERAL,
        NAME,
        SYMBOL,
        END
    }

    private static final String[] SYMBOLS = {
        "..", "&&", "||", "==", "!=", "<=", ">=", ":=", "+=", "-=", "*=", "/=", "+", "-", "*", "/", "&", "|", "^", "~",
        "!", "<", ">", "=", "?", ":", "(", ")", ";"
    };
    private static final Pattern HEXADECIMAL = Pattern.compile("0[xX]\\p{XDigit}{1,15}");

    private final String source;
    private final @Nullable String[] recent = new String[7];
    private int start;
    private int end;

    Kind kind = Kind.END;
    String text = "";
    Object literal = "";

    Lexer(String source) {
        this.source = source;
        advance();
    }

    boolean isAt(String symbol) {
        return kind == Kind.SYMBOL && text.equals(symbol);
    }

    void advance() {
        while (Character.isWhitespace(at(end)) || Character.isSpaceChar(at(end))) {
            end++;
        }
        start = end;
        char first = at(start);
        if (start >= source.length()) {
            take(Kind.END);
        } else if (first == '\'' || first == '"') {
            quoted(first);
        } else if (isDigit(first)) {
            number();
        } else if (first == '@' || isWordPart(first)) {
            name();
        } else {
            symbol();
        }
    }

    ScriptException unexpected(String wanted) {
        return error("expected " + wanted + " but found " + (kind == Kind.END ? "the end" : Values.describe(text)));
    }

    ScriptException error(String cause) {
        return new ScriptException(cause + " at character " + (start + 1));
    }

    private void quoted(char quote) {
        end = source.indexOf(quote, start + 1) + 1;
        if (end == 0) {
            throw error("no closing " + quote + " for the text that starts");
        }
        take(Kind.LITERAL);
        literal = source.substring(start + 1, end - 1);
    }

    private void number() {
        boolean hexadecimal = Character.toLowerCase(at(start + 1)) == 'x';
        while (isWordPart(at(end)) || isLoneDot(end) || (!hexadecimal && isExponentSign(end))) {
            end++;
        }
        take(Kind.LITERAL);
        double plain = Values.shortDecimal(text);
        if (!Double.isNaN(plain)) {
            literal = plain;
            return;
        }
        Object number = hexadecimal && HEXADECIMAL.matcher(text).matches()
                ? Values.of(Long.decode(text))
                : Values.parseNumber(text);
        if (number == null) {
            throw error(Values.describe(text) + " is not a number");
        }
        literal = number;
    }

    private void name() {
        end++;
        while (isWordPart(at(end)) || (isLoneDot(end) && isWordPart(at(end + 1)))) {
            end++;
        }
        take(Kind.NAME);
        if (text.equals("true") || text.equals("false")) {
            kind = Kind.LITERAL;
            literal = Boolean.valueOf(text);
        }
    }

    private void symbol() {
        for (String symbol : SYMBOLS) {
            if (symbol.charAt(0) == source.charAt(start) && source.startsWith(symbol, start)) {
                end += symbol.length();
                kind = Kind.SYMBOL;
                text = symbol;
                return;
            }
        }
        String found = Character.toString(source.codePointAt(start));
        throw error("unexpected '" + found + "'" + (found.equals("{") ? " (scripts name entries without braces)" : ""));
    }

    private void take(Kind found) {
        kind = found;
        // Scripts repeat their names and numbers, and a copy of each use would be most of what parsing allocates.
        int place = (at(start) + at(Math.max(start, end - 1)) + end - start) % recent.length;
        String known = recent[place];
        boolean same = known != null && known.length() == end - start && source.startsWith(known, start);
        text = same ? known : source.substring(start, end);
        recent[place] = text;
    }

    private boolean isLoneDot(int index) {
        return at(index) == '.' && at(index + 1) != '.';
    }

    private boolean isExponentSign(int index) {
        return (at(index) == '+' || at(index) == '-') && Character.toLowerCase(at(index - 1)) == 'e';
    }

    private char at(int index) {
        return index < source.length() ? source.charAt(index) : 0;
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private static boolean isWordPart(char c) {
        return c == '_' || Character.isLetterOrDigit(c);
    }
}
