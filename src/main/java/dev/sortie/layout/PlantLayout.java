package dev.sortie.layout;

import dev.sortie.common.Refusal;
import dev.sortie.tree.Spelling;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One LIF file, with all its layouts joined, and a roadmap for each type of vehicle that it names. */
public record PlantLayout(int nodes, int edges, List<String> stations, Map<String, Roadmap> roadmaps) {
    /** Without a type, the layout must name only one. Throws {@link Refusal} otherwise. */
    public Roadmap roadmap(@Nullable String vehicleType) {
        if (vehicleType == null && roadmaps.size() == 1) {
            return roadmaps.values().iterator().next();
        }
        Roadmap roadmap = vehicleType == null ? null : roadmaps.get(vehicleType);
        if (roadmap == null) {
            throw Refusal.invalid(
                    "set the option vehicleType to one of the layout's: " + Spelling.list(roadmaps.keySet()));
        }
        return roadmap;
    }
}
