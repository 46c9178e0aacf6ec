package dev.sortie.mission;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Orders whose actions say which resources they drive into and out of. */
final class SiteTrees {
    static final Map<String, Integer> CAPACITIES = Map.of("lift", 1, "ramp", 1, "aisle", 2);

    private static final List<String> NAMES = List.of("lift", "lift", "ramp", "aisle", "lift;ramp", "ramp;aisle");

    private SiteTrees() {}

    /** {@code nests} lets it take one resource inside another, and so make a cycle of waits. */
    static String order(Random random, boolean nests) {
        String passage = passage(random, NAMES.get(random.nextInt(NAMES.size())), nests);
        String wrapped = switch (random.nextInt(10)) {
            case 0 -> "<Timeout msec='" + random.nextInt(1, 3000) + "'>" + passage + "</Timeout>";
            case 1 -> "<RetryUntilSuccessful num_attempts='3'>" + passage + "</RetryUntilSuccessful>";
            case 2 -> "<ReactiveSequence><PathClear/>" + passage + "</ReactiveSequence>";
            case 3 -> "<Restartable>" + passage + "</Restartable>";
            case 4 -> "<Repeat num_cycles='2'>" + passage + "</Repeat>";
            case 5 -> "<Finally>" + passage + passage(random, "lift", false) + "</Finally>";
            default -> passage;
        };
        return "<Sequence><Dock/>" + wrapped + "<Lift/></Sequence>";
    }

    private static String passage(Random random, String names, boolean nests) {
        List<String> others = NAMES.stream()
                .filter(other -> Collections.disjoint(split(other), split(names)))
                .toList();
        String inside = nests && random.nextBoolean()
                ? passage(random, others.get(random.nextInt(others.size())), false)
                : "<Drive/>";
        String enter = "<Drive enter='" + names + "'/>";
        String leave = "<Drive leave='" + names + "'/>";
        String child = switch (random.nextInt(4)) {
            case 0 -> "<Sequence>" + enter + inside + leave + "</Sequence>";
            case 1 -> "<Sequence>" + enter + "<Finally>" + inside + leave + "</Finally></Sequence>";
            default -> "<Finally><Sequence>" + enter + inside + "</Sequence>" + leave + "</Finally>";
        };
        return "<WithResource name='" + names + "'>" + child + "</WithResource>";
    }

    static List<String> split(Object names) {
        return names == null ? List.of() : List.of(names.toString().split(";", 0));
    }
}
