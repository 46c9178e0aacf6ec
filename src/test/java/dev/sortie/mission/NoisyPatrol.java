package dev.sortie.mission;

import dev.sortie.mission.checkpoint.SegmentSize;
import dev.sortie.store.Change;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;

/**
 * A patrol on a simulated clock, whose guard reads the pose and the battery. The robot reports both 50 times a second,
 * as unrounded doubles with a sensor's noise, and the reports arrive with jitter.
 */
public final class NoisyPatrol {
    public static final String TREE = """
            <ReactiveSequence>
              <ScriptCondition name="guard" _safety="true"
                  code="robot.battery &gt; 15 &amp;&amp; robot.pose.x &gt; -5 &amp;&amp; robot.pose.y &lt; 60"/>
              <Repeat num_cycles="-1"><Sequence><Drive n="gate"/><Drive n="storage"/><Drive n="office"/></Sequence></Repeat>
            </ReactiveSequence>
            """;

    private static final int PERIOD_MILLIS = 20;
    private static final double METRES_A_SECOND = 1;
    private static final double POSITION_NOISE = 0.005;
    private static final double ANGLE_NOISE = 0.002;
    private static final double BATTERY_NOISE = 0.05;
    private static final double JITTER_MILLIS = 0.7;

    final World world = new World(1);
    private final Random random = new Random(7);
    private final boolean withHeading;
    private double x = 12;
    private double y = 8;
    private double heading = 0.6;
    private double[] goal = {30, 20};
    private double battery = 90;
    private boolean flat;
    private long reports;

    public NoisyPatrol(boolean withHeading) {
        this(withHeading, SegmentSize.DEFAULT);
    }

    NoisyPatrol(boolean withHeading, SegmentSize segmentSize) {
        this.withHeading = withHeading;
        world.segmentSize = segmentSize;
        world.robot().actionMillis = () -> 20_000 + random.nextInt(20_000);
        world.robot().memoryMillis = 60_000;
        world.robot().telemetry.putAll(telemetry());
        world.boot();
        world.run(100);
        reports = world.now() / PERIOD_MILLIS;
        report();
    }

    /** From now on {@code tap} gets what is committed. Submit after this. */
    public void tap(Consumer<Change> tap) {
        world.store.rejects = change -> {
            tap.accept(change);
            return false;
        };
    }

    /** Returns the mission's id. */
    public String submit() {
        return world.submit(World.mission(TREE, World.ROBOT, 0, false, null, null));
    }

    public void run(Duration time) {
        world.run(time.toMillis());
    }

    /** Drops what the simulation has gathered, for a run that is too long to keep it all. */
    public void forget() {
        world.store.records.clear();
        world.robot().runs.values().removeIf(run -> run.forgotten);
    }

    /** The battery gives out, which fails the mission. */
    public void fail() {
        flat = true;
        world.run(1000);
    }

    public long wallMillis() {
        return world.wallMillis();
    }

    private void report() {
        double seconds = PERIOD_MILLIS / 1000.0;
        if (Math.hypot(goal[0] - x, goal[1] - y) < 2) {
            goal = new double[] {2 + 48 * random.nextDouble(), 2 + 28 * random.nextDouble()};
        }
        double turn = Math.IEEEremainder(Math.atan2(goal[1] - y, goal[0] - x) - heading, 2 * Math.PI);
        heading = Math.IEEEremainder(heading + Math.max(-1, Math.min(1, 2 * turn)) * seconds, 2 * Math.PI);
        x += METRES_A_SECOND * seconds * Math.cos(heading);
        y += METRES_A_SECOND * seconds * Math.sin(heading);
        battery = battery < 25 ? 95 : battery - 0.003 * seconds;
        world.robot().setAll(telemetry());
        long due = ++reports * PERIOD_MILLIS + Math.round(JITTER_MILLIS * random.nextGaussian());
        world.after(Math.max(1, due - world.now()), this::report);
    }

    private Map<String, Object> telemetry() {
        Map<String, Object> pose = new LinkedHashMap<>();
        pose.put("x", x + POSITION_NOISE * random.nextGaussian());
        pose.put("y", y + POSITION_NOISE * random.nextGaussian());
        if (withHeading) {
            pose.put("theta", heading + ANGLE_NOISE * random.nextGaussian());
        }
        Map<String, Object> values = new LinkedHashMap<>();
        values.put("pose", pose);
        values.put("battery", (flat ? 10 : battery) + BATTERY_NOISE * random.nextGaussian());
        return values;
    }
}
