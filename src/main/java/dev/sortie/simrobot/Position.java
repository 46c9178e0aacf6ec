package dev.sortie.simrobot;

import dev.sortie.script.Values;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A place on the simulated floor, in metres from the dock. */
record Position(double x, double y) {
    static final Position DOCK = new Position(0, 0);

    private static final int REACH = 20;
    private static final Map<String, Position> NAMED = Map.of(
            "dock", DOCK,
            "gate", new Position(6, 0),
            "storage", new Position(6, 6),
            "office", new Position(0, 6),
            "bay-1", new Position(-5, 3),
            "bay-2", new Position(-5, -3));

    /**
     * Reads a name, {@code x;y}, {@code [x, y]} or {@code {"x": …, "y": …}}. Every name is a place, so that any tree
     * can be tried.
     */
    static Position of(Object goal) {
        if (goal instanceof Map<?, ?> fields) {
            return onTheFloor(fields.get("x"), fields.get("y"));
        }
        List<?> parts =
                goal instanceof List<?> list ? list : List.of(Values.text(goal).split("[;,]", -1));
        if (parts.size() > 1) {
            return onTheFloor(parts.get(0), parts.get(1));
        }
        String name = Values.text(goal);
        int hash = name.hashCode();
        return NAMED.getOrDefault(name, new Position(Math.floorMod(hash, 13) - 6, Math.floorMod(hash / 13, 13) - 6));
    }

    double distanceTo(Position other) {
        return Math.hypot(other.x - x, other.y - y);
    }

    Position towards(Position goal, double share) {
        return new Position(x + (goal.x - x) * share, y + (goal.y - y) * share);
    }

    private static Position onTheFloor(@Nullable Object x, @Nullable Object y) {
        Position point = new Position(Values.number(x), Values.number(y));
        if (Math.abs(point.x) <= REACH && Math.abs(point.y) <= REACH) {
            return point;
        }
        throw new IllegalArgumentException("a goal's x and y must be numbers from -" + REACH + " to " + REACH);
    }
}
