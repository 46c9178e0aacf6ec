package dev.sortie.api;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Tells {@link QueryParameters} that a route takes its body's fields in the query too, as {@link TreeRequests} does. */
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@interface FieldsInQuery {
    /** The record of those fields. Without one, the route must always bind its query, which refuses any other name. */
    Class<? extends Record> value() default Record.class;
}
