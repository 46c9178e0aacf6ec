package dev.sortie.mission.packing;

/**
 * Foresees the next value of a measurement. Several alpha-beta filters follow it, from one that trusts each sample to
 * one that smooths much noise away, and the one that has lately been best answers. Java's arithmetic is exact to the
 * bit on every machine, so a reader foresees what the writer did.
 */
final class Forecast {
    private static final double[] LEVEL_GAINS = {1, 1, 0.6, 0.3, 0.12, 0.03};
    private static final double[] TREND_GAINS = {0, 1, 0.25, 0.05, 0.008, 0.0004};

    /** An error is the mean over about this many samples. */
    private static final int MEMORY = 24;

    /** A jump, as of an angle that wraps around, counts as only this many of the usual errors. */
    private static final int OUTLIER = 12;

    private final double[] expected = new double[LEVEL_GAINS.length];
    private final double[] trends = new double[LEVEL_GAINS.length];
    private final double[] errors = new double[LEVEL_GAINS.length];
    private int seen;
    private int best;

    double expected() {
        return expected[best];
    }

    /** How far off it has lately been. Zero while that is not known. */
    double error() {
        return errors[best];
    }

    void learn(double value) {
        for (int i = 0; i < expected.length; i++) {
            double miss = value - expected[i];
            if (seen == 0 || !Double.isFinite(miss)) {
                expected[i] = value;
                trends[i] = 0;
                continue;
            }
            double counted = errors[i] == 0 ? Math.abs(miss) : Math.min(Math.abs(miss), OUTLIER * errors[i]);
            errors[i] += (counted - errors[i]) / seen;
            if (counted < Math.abs(miss)) {
                expected[i] = value + trends[i];
            } else {
                trends[i] += TREND_GAINS[i] * miss;
                expected[i] += LEVEL_GAINS[i] * miss + trends[i];
            }
        }
        for (int i = 0; i < errors.length; i++) {
            best = errors[i] < errors[best] ? i : best;
        }
        seen = Math.min(seen + 1, MEMORY);
    }
}
