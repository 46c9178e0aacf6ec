package dev.sortie.adapter.net;

import org.jspecify.annotations.Nullable;

/** Converts the data in a robot's report to blackboard values. */
public final class ReportValues {
    private ReportValues() {}

    /** A sensor without a reading often gives NaN or infinity. That counts as unset, and does not close the link. */
    public static @Nullable Object finite(double number) {
        return Double.isFinite(number) ? number : null;
    }

    public static String unreadable(String cause) {
        return "the robot sent a report that cannot be read: " + cause;
    }
}
