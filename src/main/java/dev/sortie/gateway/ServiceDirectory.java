package dev.sortie.gateway;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The services that trees may call, in the order of their names. */
public final class ServiceDirectory {
    public static final ServiceDirectory EMPTY = new ServiceDirectory(List.of());

    private final Map<String, OutsideService> byName = new TreeMap<>();

    public ServiceDirectory(List<OutsideService> services) {
        services.forEach(service -> byName.put(service.name(), service));
    }

    public @Nullable OutsideService find(String name) {
        return byName.get(name);
    }

    public Set<String> names() {
        return Collections.unmodifiableSet(byName.keySet());
    }

    public List<OutsideService> all() {
        return List.copyOf(byName.values());
    }
}
