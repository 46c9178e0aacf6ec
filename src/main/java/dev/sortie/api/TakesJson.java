package dev.sortie.api;

import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.core.annotation.AliasFor;

/**
 * Adds a required body to an operation's OpenAPI description, with springdoc's default media type, which is JSON.
 * Controllers read their bodies themselves, so the schema cannot be derived from their parameters.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@RequestBody(required = true)
@interface TakesJson {
    @AliasFor(annotation = RequestBody.class, attribute = "content")
    Content[] value();
}
