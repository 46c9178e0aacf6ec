package dev.sortie.api;

import dev.sortie.request.TreeBody;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Tells the OpenAPI description that a route takes the bodies that {@link TreeRequests} reads. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@FieldsInQuery
@interface TakesTree {
    /** The record of its fields. */
    Class<? extends TreeBody> value() default MissionRequest.class;

    boolean required() default true;
}
