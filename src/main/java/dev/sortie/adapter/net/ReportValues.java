package dev.sortie.adapter.net;

import org.jspecify.annotations.Nullable;

/** Makes what a robot sent into values. */
public final class ReportValues {
    private ReportValues() {}

    /** A sensor without a reading often gives NaN or infinity. That is no value, and no reason to drop the link. */
    public static @Nullable Object finite(double number) {
        return Double.isFinite(number) ? number : null;
    }

    public static String unreadable(String cause) {
        return "the robot sent a report that cannot be read: " + cause;
    }
}
