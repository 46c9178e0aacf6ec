package dev.sortie.layout;

/** A place on a map, in metres. */
public record Spot(double x, double y) {
    public double distanceTo(Spot other) {
        return Math.hypot(x - other.x, y - other.y);
    }

    double headingTo(Spot other) {
        return Math.atan2(other.y - y, other.x - x);
    }

    /** The same angle, from -pi to pi. */
    public static double normalize(double radians) {
        return Math.IEEEremainder(radians, 2 * Math.PI);
    }
}
