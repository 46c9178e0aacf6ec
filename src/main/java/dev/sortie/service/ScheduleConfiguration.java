package dev.sortie.service;

import dev.sortie.executor.Pools;
import dev.sortie.fleet.Fleet;
import dev.sortie.fleet.ScheduledMissions;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.schedule.ScheduleSetup;
import dev.sortie.shard.Shards;
import dev.sortie.store.MissionStore;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class ScheduleConfiguration {
    @Bean
    ScheduleSetup scheduleSetup(
            ScheduleSettings settings,
            Shards shards,
            Fleet fleet,
            MissionStore store,
            Pools pools,
            MemoryBudget budget,
            ScheduledMissions.MissionReader reader,
            ScheduleSetup.Observer observer) {
        ScheduleSetup setup = new ScheduleSetup(
                new ScheduledMissions(fleet, store, pools, budget, reader),
                pools.compiler(),
                settings.lateWithin().toMillis(),
                observer);
        shards.runSchedulesWith(setup);
        return setup;
    }
}
