package dev.sortie.adapter.vda5050;

import dev.sortie.layout.Roadmap.Lane;
import dev.sortie.layout.Roadmap.Waypoint;
import dev.sortie.layout.Spot;
import java.util.List;

/**
 * All the nodes and edges of an order, of which each message carries a stretch.
 *
 * @param firstSequenceId above 0 if this is only the rest of an order
 * @param deviation how far from the first node the vehicle may be, or 0 if it has passed that
 * @param map for nodes that name none. If it is empty too, they are sent without a position
 */
record Itinerary(
        OrderKey key, long firstSequenceId, List<Waypoint> nodes, List<Lane> lanes, double deviation, String map) {
    int lastIndex() {
        return lanes.size();
    }

    long sequenceId(int index) {
        return firstSequenceId + 2L * index;
    }

    /** The node with this sequence id, or the nearest. */
    int index(long sequenceId) {
        return (int) Math.max(0, Math.min(lastIndex(), (sequenceId - firstSequenceId) / 2));
    }

    /** Puts the number of its actions into its id. Only for a whole order that has not been sent yet. */
    Itinerary withActionsCounted() {
        int count = nodes.stream().mapToInt(node -> node.actions().size()).sum()
                + lanes.stream().mapToInt(lane -> lane.actions().size()).sum();
        return new Itinerary(key.withActions(count), firstSequenceId, nodes, lanes, deviation, map);
    }

    Spot goal() {
        return nodes.get(lastIndex()).spot();
    }
}
