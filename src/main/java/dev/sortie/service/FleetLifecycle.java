package dev.sortie.service;

import dev.sortie.store.Journal;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.DependsOn;
import org.springframework.stereotype.Component;

/**
 * Recovers the missions before the API listens, checkpoints them after it has stopped, and is ready in between. Robots get
 * no heartbeats meanwhile, so recovery begins before the API's beans are made. It waits only for the beans that missions
 * need, and for the check of the credentials, without which the service would stop again.
 */
@Component("fleetHealthIndicator")
@DependsOn({"signIn", "scheduleSetup", "libraryIdleTrees", "fleetFeed", "grpcListener"})
final class FleetLifecycle implements SmartLifecycle, HealthIndicator, InitializingBean, DisposableBean {
    /** Lower than the web server's, which starts later and stops earlier. */
    private static final int PHASE = 1000;

    private final Placement placement;
    private final Journal journal;
    private volatile boolean running;

    FleetLifecycle(Placement placement, Journal journal) {
        this.placement = placement;
        this.journal = journal;
    }

    @Override
    public void afterPropertiesSet() {
        placement.prepare();
    }

    @Override
    public void destroy() {
        placement.abandon();
    }

    @Override
    public void start() {
        placement.start();
        running = true;
    }

    @Override
    public void stop() {
        running = false;
        placement.stop();
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }

    @Override
    public Health health() {
        return (running && placement.isReady() && journal.isHealthy() ? Health.up() : Health.down()).build();
    }
}
