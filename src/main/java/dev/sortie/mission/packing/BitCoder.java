package dev.sortie.mission.packing;

/**
 * A binary arithmetic coder that learns the odds of each decision, so that a decision which mostly goes one way takes a
 * small fraction of a bit. Writing and reading share their calls: a writer stores the argument and returns it, and a
 * reader ignores it and returns what was stored. A model is therefore written once, and its two sides cannot differ.
 *
 * <p>Everything in this package is the stored format, down to its constants.
 */
public abstract sealed class BitCoder permits BitWriter, BitReader {
    static final int WIDTH = 56;
    static final int TOP_BYTE = WIDTH - Byte.SIZE;
    private static final long MASK = (1L << WIDTH) - 1;

    private static final int ODDS_BITS = 16;
    private static final int EVEN = 1 << (ODDS_BITS - 1);

    /** The odds follow about this many of the latest decisions. */
    private static final int MEMORY = 255;

    long low;
    long high = MASK;

    /**
     * Codes a decision. {@code odds[at]} begins as zero. Its low byte counts the decisions seen, and the rest says how
     * far the chance of a yes is from even.
     */
    final boolean decide(int[] odds, int at, boolean yes) {
        int chance = (odds[at] >> Byte.SIZE) + EVEN;
        int seen = odds[at] & 0xFF;
        long middle = low + ((high - low) >>> ODDS_BITS) * chance;
        boolean decided = choose(middle, yes);
        if (decided) {
            high = middle;
        } else {
            low = middle + 1;
        }
        while (low >>> TOP_BYTE == high >>> TOP_BYTE) {
            shift();
            low = (low << Byte.SIZE) & MASK;
            high = ((high << Byte.SIZE) | 0xFF) & MASK;
        }
        chance += ((decided ? 2 * EVEN - 1 : 1) - chance) / (seen + 2);
        odds[at] = ((chance - EVEN) << Byte.SIZE) | Math.min(seen + 1, MEMORY);
        return decided;
    }

    /** Codes the lowest {@code count} bits as they are, for what cannot be foreseen. */
    abstract long raw(long bits, int count);

    abstract boolean choose(long middle, boolean yes);

    /** The top byte of the interval is settled. */
    abstract void shift();
}
