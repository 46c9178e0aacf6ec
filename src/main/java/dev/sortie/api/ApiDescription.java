package dev.sortie.api;

import io.swagger.v3.oas.models.Components;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.security.SecurityRequirement;
import io.swagger.v3.oas.models.security.SecurityScheme;
import io.swagger.v3.oas.models.servers.Server;
import org.apache.commons.lang3.StringUtils;
import org.springframework.boot.webflux.autoconfigure.WebFluxProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The head of the OpenAPI description. {@link RouteDescriptions} derives the rest from the controllers. */
@Configuration(proxyBeanMethods = false)
class ApiDescription {
    @Bean
    OpenAPI openApi(WebFluxProperties web) {
        return new OpenAPI()
                // A path alone: behind a proxy, Sortie knows neither the scheme nor the host by which it is reached.
                .addServersItem(new Server().url(StringUtils.defaultIfBlank(web.getBasePath(), "/")))
                .info(
                        new Info()
                                .title("Sortie")
                                .version("1")
                                .description(
                                        "Runs robot missions written as behavior trees. Errors are RFC 9457 problem details; a refused tree is 422 with diagnostics."))
                .components(new Components()
                        .addSecuritySchemes(
                                "token",
                                new SecurityScheme()
                                        .type(SecurityScheme.Type.HTTP)
                                        .scheme("bearer")))
                .addSecurityItem(token());
    }

    static SecurityRequirement token() {
        return new SecurityRequirement().addList("token");
    }
}
