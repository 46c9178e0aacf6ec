package dev.sortie.simrobot;

import java.util.LinkedHashMap;
import java.util.Map;

/** The physical state of a simulated robot. */
final class Body {
    static final double FULL = 100;
    static final double DRAIN_A_METRE = 1.5;

    /** Low enough for a first patrol to need the charger. */
    private static final double FIRST_CHARGE = 55;

    Position position = Position.DOCK;
    double battery = FIRST_CHARGE;
    double speed;
    boolean docked = true;
    boolean charging;
    int obstacles;
    int photos;
    boolean slipped;
    String load = "";

    void moveTo(Position next) {
        battery = Math.max(0, battery - position.distanceTo(next) * DRAIN_A_METRE);
        position = next;
    }

    Map<String, Object> telemetry() {
        Map<String, Object> values = new LinkedHashMap<>();
        values.put("battery", rounded(battery));
        values.put("pose", Map.of("x", rounded(position.x()), "y", rounded(position.y())));
        values.put("speed", speed);
        values.put("docked", docked);
        values.put("charging", charging);
        values.put("load", load);
        values.put("PathClear", obstacles == 0);
        values.put("IsDocked", docked);
        values.put("IsLoaded", !load.isEmpty());
        return values;
    }

    static double rounded(double value) {
        return Math.round(value * 100) / 100.0;
    }
}
