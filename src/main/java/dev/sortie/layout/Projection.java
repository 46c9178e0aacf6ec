package dev.sortie.layout;

import dev.sortie.layout.Roadmap.Lane;
import dev.sortie.layout.Roadmap.LaneEnd;
import java.util.List;

/**
 * The point of a lane that is nearest to a vehicle.
 *
 * @param aside how far the vehicle is from that point, in metres
 * @param along how far the point is from the lane's start
 * @param direction in which the lane runs there
 */
record Projection(Lane lane, double aside, double along, double direction) {
    /**
     * The lanes that a vehicle between nodes stands on. Only the closest count, so that it does not cross over to one that
     * runs alongside.
     */
    static List<Projection> ofLanesUnder(Roadmap roadmap, String map, Spot spot) {
        List<Projection> near = roadmap.lanes()
                .filter(lane -> roadmap.node(lane.from()).isOn(map))
                // No point of a lane is further from its start than it is long.
                .filter(lane ->
                        roadmap.node(lane.from()).spot().distanceTo(spot) <= lane.length() + RouteFinder.NEAR_METRES)
                .map(lane -> of(roadmap, lane, spot))
                .filter(onto ->
                        onto.aside <= RouteFinder.NEAR_METRES && onto.along > 0 && onto.along < onto.lane.length())
                .toList();
        double closest = near.stream().mapToDouble(Projection::aside).min().orElse(0);
        return near.stream()
                .filter(onto -> onto.aside <= closest + RouteFinder.ON_NODE_METRES / 2)
                .toList();
    }

    boolean isFacedBy(double theta) {
        return LaneEnd.aligned(theta, lane.heading(direction));
    }

    boolean runsAlong(Projection other) {
        return LaneEnd.aligned(direction, other.direction) || LaneEnd.aligned(direction + Math.PI, other.direction);
    }

    private static Projection of(Roadmap roadmap, Lane lane, Spot spot) {
        List<Spot> course = Curve.course(
                lane.trajectory(),
                roadmap.node(lane.from()).spot(),
                roadmap.node(lane.to()).spot());
        Projection best = new Projection(lane, Double.POSITIVE_INFINITY, 0, 0);
        double passed = 0;
        for (int i = 1; i < course.size(); i++) {
            Spot a = course.get(i - 1);
            Spot b = course.get(i);
            double length = a.distanceTo(b);
            double dx = b.x() - a.x();
            double dy = b.y() - a.y();
            double share = length == 0
                    ? 0
                    : Math.max(0, Math.min(1, ((spot.x() - a.x()) * dx + (spot.y() - a.y()) * dy) / (length * length)));
            double aside = spot.distanceTo(new Spot(a.x() + share * dx, a.y() + share * dy));
            if (aside < best.aside) {
                best = new Projection(lane, aside, passed + share * length, a.headingTo(b));
            }
            passed += length;
        }
        return best;
    }
}
