package dev.sortie.mission.packing;

/** Codes whole numbers of one kind. It learns how common each small one is, and each length of the larger ones. */
public final class WholeModel {
    private static final int LEARNED_BITS = 7;
    private static final int LENGTHS = 1 << LEARNED_BITS;

    /** The odds of a small number's next bit, by its length and the bits before. Then those of being longer still. */
    private final int[] odds = new int[LENGTHS + Long.SIZE];

    /** Takes any number, and is short for small ones from zero up. */
    public long code(BitCoder coder, long number) {
        int wanted = Long.SIZE - Long.numberOfLeadingZeros(number);
        int length = 0;
        while (length < Long.SIZE && coder.decide(odds, LENGTHS + length, length < wanted)) {
            length++;
        }
        if (length == 0) {
            return 0;
        }
        if (length > LEARNED_BITS) {
            return (1L << (length - 1)) | coder.raw(number, length - 1);
        }
        int coded = 1;
        for (int bit = length - 2; bit >= 0; bit--) {
            coded = 2 * coded + (coder.decide(odds, (1 << (length - 1)) + coded, ((number >> bit) & 1) != 0) ? 1 : 0);
        }
        return coded;
    }

    /** Short for numbers on either side of zero. */
    public long codeSigned(BitCoder coder, long number) {
        long folded = code(coder, (number << 1) ^ (number >> (Long.SIZE - 1)));
        return (folded >>> 1) ^ -(folded & 1);
    }
}
