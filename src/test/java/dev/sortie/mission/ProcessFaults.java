package dev.sortie.mission;

import java.util.List;
import java.util.Random;

/** What befalls the service itself in a {@link FaultSchedule}: crashes, takeovers, outages and restores. */
final class ProcessFaults {
    private final World world;
    private final Random random;
    private final OperatorStops stops;
    private boolean restarting;
    private boolean restored;

    ProcessFaults(World world, Random random, OperatorStops stops) {
        this.world = world;
        this.random = random;
        this.stops = stops;
    }

    boolean isRestarting() {
        return restarting;
    }

    boolean hasRestored() {
        return restored;
    }

    void crash() {
        crashFor(List.of(0, 0, 100, 100, 6000, 6000, 100_000).get(random.nextInt(7)));
    }

    /** The second crash comes before or just after the first checkpoints of the process in between. */
    void crashTwice() {
        crashFor(100_000);
        world.after(100_001 + random.nextLong(2500), () -> crashFor(100));
    }

    /** A process that lacks the plug-in has the shards for a while. */
    void losePlugin() {
        world.hasPlugins = false;
        crashFor(100);
        world.after(random.nextLong(1000, 9000), this::regainPlugin);
    }

    /** The process hands over as on SIGTERM, or freezes and wakes after its successor has begun. */
    void replace() {
        World.Instance old = world.instance;
        if (restarting) {
            return;
        }
        if (random.nextBoolean()) {
            world.shardsInUse.forEach(shard -> {
                var unused = old.shards.release(shard);
            });
            world.after(200, old::kill);
            bootAfter(200);
        } else {
            old.frozenUntil = world.now() + random.nextLong(4000, 9000);
            world.after(20_000, old::kill);
            bootAfter(3500);
        }
    }

    void restoreLater() {
        Runnable restore = world.store.backUp();
        world.after(random.nextLong(15_000), () -> {
            if (!restarting && !restored) {
                restored = true;
                world.killAll();
                restore.run();
                boolean marked = random.nextBoolean();
                if (marked) {
                    world.store.markRestored();
                }
                stops.restored(marked);
                bootAfter(random.nextBoolean() ? 30_000 : 100_000);
            }
        });
    }

    private void regainPlugin() {
        world.hasPlugins = true;
        crashFor(100);
    }

    private void crashFor(long millis) {
        if (!restarting) {
            world.instance.kill();
            bootAfter(millis);
        }
    }

    private void bootAfter(long millis) {
        restarting = true;
        world.after(millis, () -> {
            restarting = false;
            stops.processReplaced();
            world.boot();
        });
    }
}
