package dev.sortie.simrobot;

/** Charges the battery on the dock. */
final class Charge extends Task {
    private static final double PERCENT_A_SECOND = 50;

    private final Body body;
    private final double from;
    private final double to;

    Charge(Body body, double target) {
        super(Math.max(0, target - body.battery) / PERCENT_A_SECOND * 1000);
        if (!body.docked) {
            throw new IllegalArgumentException("the robot is not docked");
        }
        this.body = body;
        from = body.battery;
        to = Math.max(from, target);
    }

    @Override
    boolean needsWheels() {
        return true;
    }

    @Override
    void advance(double share) {
        body.charging = true;
        body.battery = from + (to - from) * share;
    }

    @Override
    Result finish() {
        return Result.DONE;
    }

    @Override
    void stop() {
        body.charging = false;
    }
}
