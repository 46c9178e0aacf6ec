package dev.sortie.api.security;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.boot.security.oauth2.server.resource.autoconfigure.OAuth2ResourceServerProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.http.HttpStatus;
import org.springframework.security.authorization.AuthorizationDecision;
import org.springframework.security.authorization.AuthorizationResult;
import org.springframework.security.config.observation.SecurityObservationSettings;
import org.springframework.security.config.web.server.SecurityWebFiltersOrder;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.core.Authentication;
import org.springframework.security.oauth2.jwt.ReactiveJwtDecoder;
import org.springframework.security.web.server.SecurityWebFilterChain;
import org.springframework.security.web.server.authentication.AuthenticationWebFilter;
import org.springframework.security.web.server.authorization.AuthorizationContext;
import org.springframework.security.web.server.context.NoOpServerSecurityContextRepository;
import org.springframework.security.web.server.firewall.ServerExchangeRejectedHandler;
import org.springframework.security.web.server.firewall.ServerWebExchangeFirewall;
import org.springframework.security.web.server.firewall.StrictServerWebExchangeFirewall;
import org.springframework.web.cors.CorsConfiguration;
import reactor.core.publisher.Mono;

@Configuration(proxyBeanMethods = false)
class SecurityConfiguration {
    @Bean
    SignIn signIn(
            SecuritySettings settings,
            OAuth2ResourceServerProperties provider,
            ObjectProvider<ReactiveJwtDecoder> decoders,
            Environment environment) {
        ReactiveJwtDecoder standard = decoders.getIfAvailable();
        Jwts jwts = standard == null
                ? null
                : new Jwts(JwtDecoders.of(provider.getJwt(), standard, System::nanoTime), settings);
        SignIn signIn = new SignIn(new Tokens(settings), jwts);
        if (!signIn.isRequired()) {
            LocalOnly.requireLoopback(environment);
        }
        return signIn;
    }

    /** There are no cookies or sessions, so there is nothing for a forged request to ride on. */
    @Bean
    SecurityWebFilterChain securityChain(ServerHttpSecurity http, SignIn signIn, SecuritySettings settings) {
        AuthenticationWebFilter authentication = new AuthenticationWebFilter(signIn);
        authentication.setServerAuthenticationConverter(signIn);
        authentication.setAuthenticationFailureHandler((web, cause) -> Denials.notSignedIn(web.getExchange(), cause));
        List<String> origins = origins(settings);
        if (!signIn.isRequired()) {
            http.addFilterBefore(new LocalOnly(origins), SecurityWebFiltersOrder.CORS);
        }
        if (!origins.isEmpty()) {
            CorsConfiguration rules = crossOriginRules(origins);
            // Behind a proxy the console's own requests can look foreign, so unlisted ones are left to the browser.
            http.cors(cors -> cors.configurationSource(exchange ->
                    rules.checkOrigin(exchange.getRequest().getHeaders().getOrigin()) == null ? null : rules));
        }
        return http.csrf(ServerHttpSecurity.CsrfSpec::disable)
                .logout(ServerHttpSecurity.LogoutSpec::disable)
                .requestCache(ServerHttpSecurity.RequestCacheSpec::disable)
                .securityContextRepository(NoOpServerSecurityContextRepository.getInstance())
                .headers(ServerHttpSecurity.HeaderSpec::disable)
                .addFilterAt(new BrowserRules(), SecurityWebFiltersOrder.HTTP_HEADERS_WRITER)
                .addFilterAt(authentication, SecurityWebFiltersOrder.AUTHENTICATION)
                .addFilterAfter(new StreamExpiry(), SecurityWebFiltersOrder.AUTHORIZATION)
                .authorizeExchange(requests -> requests.anyExchange().access(SecurityConfiguration::decide))
                .exceptionHandling(errors -> errors.authenticationEntryPoint(Denials::notSignedIn)
                        .accessDeniedHandler((exchange, cause) -> Denials.lacksRole(exchange)))
                .build();
    }

    private static Mono<AuthorizationResult> decide(Mono<Authentication> caller, AuthorizationContext context) {
        Role needed = Routes.needed(context.getExchange().getRequest());
        Mono<Boolean> allowed = needed == null
                ? Mono.just(true)
                : caller.map(who -> Caller.has(who, needed)).defaultIfEmpty(false);
        return allowed.map(AuthorizationDecision::new);
    }

    private static List<String> origins(SecuritySettings settings) {
        List<String> origins = settings.allowedOrigins().stream()
                .map(origin -> StringUtils.stripEnd(origin, "/").toLowerCase(Locale.ROOT))
                .toList();
        for (String origin : origins) {
            if (!origin.matches("https?://[^/*]+")) {
                throw new FailureAnalyzedException(
                        "sortie.security.allowed-origins has '" + origin + "', which is not an origin.",
                        "List each site by itself, as in https://fleet.example.com or http://localhost:5173.");
            }
        }
        return origins;
    }

    private static CorsConfiguration crossOriginRules(List<String> origins) {
        CorsConfiguration rules = new CorsConfiguration();
        rules.setAllowedOrigins(origins);
        rules.addAllowedMethod(CorsConfiguration.ALL);
        rules.addAllowedHeader(CorsConfiguration.ALL);
        rules.addExposedHeader(CorsConfiguration.ALL);
        rules.setMaxAge(Duration.ofHours(1));
        return rules;
    }

    /** Header values are data here: an idempotency key may be any text. */
    @Bean
    ServerWebExchangeFirewall firewall() {
        StrictServerWebExchangeFirewall firewall = new StrictServerWebExchangeFirewall();
        firewall.setAllowedHeaderValues(value -> true);
        return firewall;
    }

    @Bean
    ServerExchangeRejectedHandler rejectedRequests() {
        return (exchange, cause) -> Denials.refuse(HttpStatus.BAD_REQUEST, cause.getMessage());
    }

    /** Timing each filter of each request would cost more than the filters do. */
    @Bean
    SecurityObservationSettings securityObservations() {
        return SecurityObservationSettings.noObservations();
    }
}
