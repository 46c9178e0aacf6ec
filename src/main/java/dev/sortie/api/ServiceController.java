package dev.sortie.api;

import dev.sortie.gateway.ServiceDirectory;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Services")
class ServiceController {
    record ServiceView(String name, boolean idempotent, long timeoutMs, int maxCalls) {}

    private final ServiceDirectory services;

    ServiceController(ServiceDirectory services) {
        this.services = services;
    }

    @GetMapping("/services")
    @Operation(
            operationId = "listServices",
            summary = "List the services that HttpRequest may call, without their URLs and credentials")
    Replies.Items<ServiceView> list() {
        return new Replies.Items<>(services.all().stream()
                .map(service -> new ServiceView(
                        service.name(),
                        service.isIdempotent(),
                        service.timeoutMs(),
                        service.slots().capacity()))
                .toList());
    }
}
