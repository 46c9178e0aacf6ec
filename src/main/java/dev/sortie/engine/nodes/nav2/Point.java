package dev.sortie.engine.nodes.nav2;

import dev.sortie.script.Values;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A position or a velocity, read from JSON that is plain or shaped like a ROS message. */
record Point(double x, double y) {
    private static final List<String> WRAPPERS = List.of("pose", "position", "twist", "linear");

    /** Null if the value holds no x and y. */
    static @Nullable Point of(@Nullable Object value) {
        if (!(value instanceof Map<?, ?> fields)) {
            return null;
        }
        double x = Values.number(fields.get("x"));
        double y = Values.number(fields.get("y"));
        if (!Double.isNaN(x) && !Double.isNaN(y)) {
            return new Point(x, y);
        }
        for (String wrapper : WRAPPERS) {
            if (fields.containsKey(wrapper)) {
                return of(fields.get(wrapper));
            }
        }
        return null;
    }

    /** In the plane, as Nav2 measures. */
    double distance(Point other) {
        return Math.hypot(x - other.x, y - other.y);
    }
}
