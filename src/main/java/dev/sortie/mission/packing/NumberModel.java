package dev.sortie.mission.packing;

/**
 * Codes the successive values of one measurement, exactly. What a {@link Forecast} gets right costs next to nothing, so
 * a value takes about as many bits as it has of noise.
 */
final class NumberModel {
    // The forms of a value. From DECIMAL on, the form tells the number of digits after the point.
    private static final int BINARY = 0;
    private static final int UNCHANGED = 1;
    private static final int RAW = 2;
    private static final int DECIMAL = 3;

    private static final double[] POWERS_OF_TEN = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
    private static final double MAX_DIGITS = 0x1p50;
    private static final int FRACTION_BITS = 52;

    private final Forecast forecast = new Forecast();
    private final WholeModel forms = new WholeModel();
    private final WholeModel decimalMisses = new WholeModel();
    private final WholeModel binaryMisses = new WholeModel();
    private final WholeModel firstZeros = new WholeModel();
    private final WholeModel lastZeros = new WholeModel();
    private double last;
    private int lastDigits;

    double code(BitCoder coder, double value) {
        int form = (int) forms.code(coder, coder instanceof BitWriter ? formOf(value) : 0);
        if (form != UNCHANGED) {
            last = switch (form) {
                case BINARY -> binary(coder, value);
                case RAW -> Double.longBitsToDouble(coder.raw(Double.doubleToRawLongBits(value), Long.SIZE));
                default -> decimal(coder, value, form - DECIMAL);
            };
            forecast.learn(last);
        }
        return last;
    }

    private int formOf(double value) {
        if (Double.compare(value, last) == 0) {
            return UNCHANGED;
        }
        if (hasDigits(value, lastDigits)) {
            return DECIMAL + lastDigits;
        }
        for (int digits = 0; digits < POWERS_OF_TEN.length; digits++) {
            if (hasDigits(value, digits)) {
                return DECIMAL + digits;
            }
        }
        int exponent = Math.getExponent(value);
        boolean isNormal = exponent >= Double.MIN_EXPONENT && exponent <= Double.MAX_EXPONENT;
        return isNormal && forecast.error() > 0 && exponent - cellExponent() <= FRACTION_BITS ? BINARY : RAW;
    }

    private static boolean hasDigits(double value, int digits) {
        double scaled = value * POWERS_OF_TEN[digits];
        return Math.abs(scaled) < MAX_DIGITS
                && Double.compare((double) Math.round(scaled) / POWERS_OF_TEN[digits], value) == 0;
    }

    private double decimal(BitCoder coder, double value, int digits) {
        lastDigits = digits;
        double scale = POWERS_OF_TEN[digits];
        long expected = Math.round(forecast.expected() * scale);
        return (double) (expected + decimalMisses.codeSigned(coder, Math.round(value * scale) - expected)) / scale;
    }

    /**
     * The number line is cut into cells a little narrower than the forecast's error, whose width is a power of two. The
     * cell is coded by its distance from the expected one. The bits that place the value within it are noise.
     */
    private double binary(BitCoder coder, double value) {
        int width = cellExponent();
        long expected = cell(forecast.expected(), width);
        long cell = expected + binaryMisses.codeSigned(coder, cell(value, width) - expected);
        long leading = cell < 0 ? ~cell : cell;
        int exponent;
        if (leading == 0) {
            // A cell beside zero holds many exponents.
            exponent = width - 1 - (int) firstZeros.code(coder, width - 1L - Math.getExponent(value));
            leading = 1;
        } else {
            exponent = width + Long.SIZE - 1 - Long.numberOfLeadingZeros(leading);
        }
        int free = FRACTION_BITS - (Long.SIZE - 1 - Long.numberOfLeadingZeros(leading));
        long significand = (leading << free) | lowBits(coder, Double.doubleToRawLongBits(value), free);
        return Math.scalb((double) (cell < 0 ? -significand : significand), exponent - FRACTION_BITS);
    }

    /** A value that was once a 32-bit float ends in zeros. For any other, their count takes what it saves. */
    private long lowBits(BitCoder coder, long bits, int count) {
        int zeros = (int) lastZeros.code(coder, Math.min(count, Long.numberOfTrailingZeros(bits)));
        return zeros == count ? 0 : ((coder.raw(bits >>> (zeros + 1), count - zeros - 1) << 1) | 1) << zeros;
    }

    private int cellExponent() {
        return Math.max(
                Math.getExponent(forecast.error()) - 1, Math.getExponent(forecast.expected()) + 1 - FRACTION_BITS);
    }

    /** Cells count from 0 upwards and from -1 downwards. */
    private static long cell(double value, int width) {
        long away = (long) Math.scalb(Math.abs(value), -width);
        return value < 0 ? ~away : away;
    }
}
