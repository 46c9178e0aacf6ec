package dev.sortie.mission.checkpoint;

import dev.sortie.mission.packing.BitCoder;
import dev.sortie.mission.packing.WholeModel;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a {@link BlockWriter} and a {@link BlockReader} learn alike from the entries that they have passed. */
final class EntryModel {
    /** What comes next in a block. The order is stored. */
    enum Kind {
        TICKS,
        TELEMETRY,
        /** The next of the entries that are kept as JSON. */
        OTHER,
        END_OF_PART,
        END
    }

    /** What a block keeps as JSON. */
    record Text(List<HistoryEntry> entries, List<Object> words) {}

    private static final Kind[] KINDS = Kind.values();

    /** Each step up to this length is a context of its own for what follows it. */
    private static final int LONG_STEP = 24;

    private static final int AFTER_TELEMETRY = LONG_STEP + 1;

    // The models of what follows a step, made when first needed.
    private final @Nullable WholeModel[] steps = new WholeModel[AFTER_TELEMETRY + 1];
    private final @Nullable WholeModel[] counts = new WholeModel[2 * (LONG_STEP + 1)];

    private final @Nullable WholeModel[] kinds = new WholeModel[KINDS.length];
    private final WholeModel reportGaps = new WholeModel();
    private final BitCoder coder;
    private Kind lastKind = Kind.END;
    private int context;

    // The tree's clock, which the first report of a block tells.
    private long lastReport;

    private long lastTick;
    private boolean knowsClock;

    EntryModel(BitCoder coder) {
        this.coder = coder;
    }

    @SuppressWarnings("EnumOrdinal") // The order is part of the format.
    Kind kind(Kind kind) {
        lastKind = KINDS[(int) model(kinds, lastKind.ordinal()).code(coder, kind.ordinal())];
        return lastKind;
    }

    long reportTime(long time) {
        lastReport += reportGaps.code(coder, time - lastReport);
        context = AFTER_TELEMETRY;
        return lastReport;
    }

    /** Codes the pairs of {@link HistoryEntry.Ticks}. A reader passes none. */
    long[] ticks(long[] pairs) {
        long[] coded = new long[Math.max(2, pairs.length)];
        int length = 0;
        for (boolean more = true; more; length += 2) {
            boolean given = length < pairs.length;
            // A report is mostly followed by a tick at its own time. So that step says nothing new, and sets the clock.
            boolean followsReport = context == AFTER_TELEMETRY;
            long expected = followsReport && knowsClock ? lastReport - lastTick : 0;
            long step = expected + model(steps, context).codeSigned(coder, given ? pairs[length] - expected : 0);
            if (followsReport && !knowsClock) {
                lastTick = lastReport - step;
                knowsClock = true;
            }
            context = step >= 0 && step < LONG_STEP ? (int) step : LONG_STEP;
            long countAndMore = model(counts, followsReport ? LONG_STEP + 1 + context : context)
                    .code(coder, given ? 2 * (pairs[length + 1] - 1) + (length + 2 < pairs.length ? 1 : 0) : 0);
            more = (countAndMore & 1) != 0;
            coded = length < coded.length ? coded : Arrays.copyOf(coded, 2 * length);
            coded[length] = step;
            coded[length + 1] = (countAndMore >>> 1) + 1;
            lastTick += step * coded[length + 1];
        }
        return Arrays.copyOf(coded, length);
    }

    private static WholeModel model(@Nullable WholeModel[] models, int at) {
        WholeModel model = models[at];
        if (model == null) {
            model = new WholeModel();
            models[at] = model;
        }
        return model;
    }
}
