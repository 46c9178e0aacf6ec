package dev.sortie.simrobot;

/** Drives in a straight line, as far as the battery lasts. The dock can always be reached, on the reserve. */
final class Drive extends Task {
    private final Body body;
    private final Position from;
    private final Position to;
    private final double speed;
    private final boolean arrives;
    private final boolean docks;

    private Drive(Body body, Position to, double speed, boolean arrives, boolean docks) {
        super(body.position.distanceTo(to) / speed * 1000);
        this.body = body;
        from = body.position;
        this.to = to;
        this.speed = speed;
        this.arrives = arrives;
        this.docks = docks;
    }

    static Drive to(Body body, Position goal, double speed) {
        double distance = body.position.distanceTo(goal);
        double range = body.battery / Body.DRAIN_A_METRE;
        boolean arrives = distance <= range;
        return new Drive(body, arrives ? goal : body.position.towards(goal, range / distance), speed, arrives, false);
    }

    static Drive home(Body body, double speed) {
        return new Drive(body, Position.DOCK, speed, true, true);
    }

    @Override
    boolean needsWheels() {
        return true;
    }

    @Override
    void advance(double share) {
        body.docked = false;
        body.speed = speed;
        body.moveTo(from.towards(to, share));
    }

    @Override
    Result finish() {
        body.docked = docks;
        return arrives
                ? Result.of("distance", Body.rounded(from.distanceTo(to)))
                : Result.failed("the battery is empty");
    }

    @Override
    void stop() {
        body.speed = 0;
    }
}
