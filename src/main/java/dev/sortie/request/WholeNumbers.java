package dev.sortie.request;

import java.math.BigDecimal;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.InputCoercionException;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.deser.std.StdScalarDeserializer;
import tools.jackson.databind.module.SimpleModule;

/** Takes a whole number in any spelling, such as 60000.0 or 6e4, and refuses a fraction. */
public final class WholeNumbers {
    private static final int LONGEST = 100;

    private WholeNumbers() {}

    /** Throws {@link NumberFormatException} or {@link ArithmeticException} for what is no such number. */
    public static <T> @Nullable T parse(String text, Function<BigDecimal, T> exactly) {
        if (text.length() > LONGEST) {
            throw new NumberFormatException("too long");
        }
        return text.isBlank() ? null : exactly.apply(new BigDecimal(text.strip()));
    }

    static JacksonModule module() {
        return new SimpleModule("whole numbers")
                .addDeserializer(Integer.class, new Exact<>(Integer.class, BigDecimal::intValueExact))
                .addDeserializer(int.class, new Exact<>(int.class, BigDecimal::intValueExact))
                .addDeserializer(Long.class, new Exact<>(Long.class, BigDecimal::longValueExact))
                .addDeserializer(long.class, new Exact<>(long.class, BigDecimal::longValueExact));
    }

    private static final class Exact<T> extends StdScalarDeserializer<T> {
        private final Function<BigDecimal, T> exactly;

        Exact(Class<T> type, Function<BigDecimal, T> exactly) {
            super(type);
            this.exactly = exactly;
        }

        @Override
        public @Nullable T deserialize(JsonParser parser, DeserializationContext context) {
            if (!parser.currentToken().isNumeric() && !parser.hasToken(JsonToken.VALUE_STRING)) {
                return refuse(context);
            }
            String text = parser.getString();
            try {
                T number = parse(text, exactly);
                return number != null ? number : getNullValue(context);
            } catch (NumberFormatException e) {
                return refuse(context);
            } catch (ArithmeticException e) {
                if (new BigDecimal(text.strip()).stripTrailingZeros().scale() > 0) {
                    return refuse(context);
                }
                throw new InputCoercionException(parser, "Out of range", parser.currentToken(), handledType());
            }
        }

        @Override
        public @Nullable T getNullValue(DeserializationContext context) {
            return handledType().isPrimitive() ? refuse(context) : null;
        }

        private T refuse(DeserializationContext context) {
            return context.reportInputMismatch(this, "Not a whole number");
        }
    }
}
