package dev.sortie.gateway.http;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.executor.Pools;
import dev.sortie.gateway.OutsideService;
import dev.sortie.gateway.ServiceDirectory;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.script.ScriptException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class GatewayConfiguration {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]{0,63}");

    @Bean
    ServiceDirectory serviceDirectory(GatewaySettings settings, MemoryBudget budget, Pools pools) {
        Map<String, OutsideService> services = new HashMap<>();
        settings.services().forEach((key, service) -> {
            String name = requireNonNullElse(service.name(), key);
            try {
                if (!NAME.matcher(name).matches() || services.containsKey(name)) {
                    throw new IllegalArgumentException(
                            "Each service needs a name of its own, of up to 64 letters, digits, - and _.");
                }
                services.put(
                        name,
                        new OutsideService(
                                name,
                                service.idempotent(),
                                service.timeout().toMillis(),
                                service.maxCalls(),
                                new HttpServiceClient(name, service, budget, pools.compiler())));
            } catch (IllegalArgumentException | ScriptException e) {
                throw new FailureAnalyzedException(
                        "sortie.services." + key + ": " + StringUtils.capitalize(e.getMessage()),
                        "Correct the setting. docs/services.md describes them.");
            }
        });
        return new ServiceDirectory(List.copyOf(services.values()));
    }
}
