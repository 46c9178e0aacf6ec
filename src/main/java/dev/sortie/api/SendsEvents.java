package dev.sortie.api;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Tells the OpenAPI description of the server-sent events of a route. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@interface SendsEvents {
    /** The name of the schema that holds them all. */
    String name();

    Event[] events();

    @interface Event {
        String name();

        Class<? extends Record> data();
    }
}
