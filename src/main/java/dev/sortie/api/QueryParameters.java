package dev.sortie.api;

import dev.sortie.request.JsonBody;
import dev.sortie.request.WholeNumbers;
import dev.sortie.script.Values;
import dev.sortie.tree.Spelling;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.boot.webflux.autoconfigure.WebFluxRegistrations;
import org.springframework.core.MethodParameter;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.convert.converter.Converter;
import org.springframework.format.FormatterRegistry;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.stereotype.Component;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.reactive.BindingContext;
import org.springframework.web.reactive.HandlerResult;
import org.springframework.web.reactive.config.WebFluxConfigurer;
import org.springframework.web.reactive.result.method.SyncHandlerMethodArgumentResolver;
import org.springframework.web.reactive.result.method.annotation.ArgumentResolverConfigurer;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/**
 * Refuses a query that its route would misread, before the route does anything. Spring passes over an unknown parameter,
 * takes an empty one as left out, and picks one of two values.
 */
@Component
final class QueryParameters implements WebFluxRegistrations, WebFluxConfigurer {
    /** The type of each parameter by its name. A route that is {@code open} checks further ones itself. */
    private record Declared(Map<String, Class<?>> types, boolean open) {}

    private final Map<Method, Declared> routes = new ConcurrentHashMap<>();

    @Override
    public RequestMappingHandlerAdapter getRequestMappingHandlerAdapter() {
        return new RequestMappingHandlerAdapter() {
            @Override
            public Mono<HandlerResult> handle(ServerWebExchange exchange, Object handler) {
                ServerHttpRequest request = exchange.getRequest();
                if (handler instanceof HandlerMethod route
                        && !request.getQueryParams().isEmpty()
                        && route.getBeanType().getName().startsWith("dev.sortie.")) {
                    check(request, routes.computeIfAbsent(route.getMethod(), QueryParameters::declared));
                }
                return super.handle(exchange, handler);
            }
        };
    }

    @Override
    public void addFormatters(FormatterRegistry registry) {
        registry.addConverter(String.class, Integer.class, whole(BigDecimal::intValueExact));
        registry.addConverter(String.class, Long.class, whole(BigDecimal::longValueExact));
    }

    @SuppressWarnings("NullAway") // It does not carry the type argument's annotation over to the lambda.
    private static <T> Converter<String, @Nullable T> whole(Function<BigDecimal, T> exactly) {
        return text -> WholeNumbers.parse(text, exactly);
    }

    /** Spring's own binding would split a label at its commas. */
    @Override
    public void configureArgumentResolvers(ArgumentResolverConfigurer resolvers) {
        resolvers.addCustomResolver(new SyncHandlerMethodArgumentResolver() {
            @Override
            public boolean supportsParameter(MethodParameter parameter) {
                return parameter.getParameterType() == MissionQuery.class;
            }

            @Override
            public Object resolveArgumentValue(
                    MethodParameter parameter, BindingContext context, ServerWebExchange exchange) {
                return MissionQuery.of(exchange.getRequest().getQueryParams());
            }
        });
    }

    private static void check(ServerHttpRequest request, Declared declared) {
        boolean reads = Replies.onlyReads(request);
        request.getQueryParams().forEach((name, values) -> check(name, values, declared, reads));
    }

    private static void check(String name, List<? extends @Nullable String> values, Declared declared, boolean reads) {
        Class<?> type = declared.types().get(name);
        if (type == null && !declared.open()) {
            Collection<String> known = declared.types().keySet();
            throw new JsonBody.Invalid("There is no parameter " + Values.describe(name) + "."
                    + StringUtils.defaultIfEmpty(
                            Spelling.hint(name, known),
                            known.isEmpty()
                                    ? " This route takes none."
                                    : " There are: " + String.join(", ", known) + "."));
        }
        if (type == null || type == Record.class) {
            return;
        }
        // A form leaves fields empty. But with an empty 'version' or 'dryRun', a request would do more than was meant.
        if (!reads && values.stream().anyMatch(StringUtils::isBlank)) {
            throw new JsonBody.Invalid(Values.describe(name) + " has no value.");
        }
        if (!Collection.class.isAssignableFrom(type)
                && values.size() > 1
                && (type == String.class || new HashSet<>(values).size() > 1)) {
            throw new JsonBody.Invalid(Values.describe(name) + " is given more than once.");
        }
    }

    private static Declared declared(Method route) {
        Map<String, Class<?>> types = new TreeMap<>();
        FieldsInQuery fields = AnnotatedElementUtils.findMergedAnnotation(route, FieldsInQuery.class);
        boolean open = fields != null && fields.value() == Record.class;
        if (fields != null && !open) {
            // Their values are checked when they are bound.
            for (RecordComponent field : fields.value().getRecordComponents()) {
                types.put(field.getName(), Record.class);
            }
        }
        for (var parameter : route.getParameters()) {
            RequestParam single = AnnotatedElementUtils.findMergedAnnotation(parameter, RequestParam.class);
            if (single != null) {
                types.put(StringUtils.defaultIfEmpty(single.name(), parameter.getName()), parameter.getType());
            } else if (parameter.isAnnotationPresent(ParameterObject.class)) {
                for (RecordComponent field : parameter.getType().getRecordComponents()) {
                    types.put(field.getName(), field.getType());
                }
            }
        }
        return new Declared(types, open);
    }
}
