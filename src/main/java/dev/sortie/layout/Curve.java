package dev.sortie.layout;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An edge's trajectory: a NURBS, as LIF and VDA 5050 both write it. */
public record Curve(int degree, List<Double> knotVector, List<ControlPoint> controlPoints) {
    static final int MAX_DEGREE = 10;
    private static final int STEPS_FOR_A_POINT = 6;

    public record ControlPoint(double x, double y, double weight) {}

    /** Points along an edge: those of its trajectory, or without one its two ends. */
    static List<Spot> course(@Nullable Curve trajectory, Spot from, Spot to) {
        return trajectory == null ? List.of(from, to) : trajectory.sample();
    }

    /** Points along the curve, from its start to its end, between which it is nearly straight. */
    List<Spot> sample() {
        int steps = STEPS_FOR_A_POINT * controlPoints.size();
        double from = knotVector.get(degree);
        double to = knotVector.get(controlPoints.size());
        List<Spot> spots = new ArrayList<>();
        int span = degree;
        for (int step = 0; step <= steps; step++) {
            double u = from + (to - from) * step / steps;
            while (span < controlPoints.size() - 1 && u >= knotVector.get(span + 1)) {
                span++;
            }
            spots.add(at(u, span));
        }
        return spots;
    }

    /** De Boor's algorithm, in homogeneous coordinates. */
    private Spot at(double u, int span) {
        double[][] points = new double[degree + 1][];
        for (int i = 0; i <= degree; i++) {
            ControlPoint point = controlPoints.get(span - degree + i);
            points[i] = new double[] {point.x * point.weight, point.y * point.weight, point.weight};
        }
        for (int round = 1; round <= degree; round++) {
            for (int i = degree; i >= round; i--) {
                double low = knotVector.get(span - degree + i);
                double width = knotVector.get(span + 1 + i - round) - low;
                double share = width == 0 ? 0 : (u - low) / width;
                for (int axis = 0; axis < 3; axis++) {
                    points[i][axis] = (1 - share) * points[i - 1][axis] + share * points[i][axis];
                }
            }
        }
        return new Spot(points[degree][0] / points[degree][2], points[degree][1] / points[degree][2]);
    }
}
