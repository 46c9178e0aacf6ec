package dev.sortie.api;

import io.swagger.v3.oas.annotations.media.ArraySchema;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.List;
import org.springframework.http.MediaType;

/** Tells the OpenAPI description of the bodies that {@link TreeRequests} reads. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@FieldsInQuery
@io.swagger.v3.oas.annotations.parameters.RequestBody(
        required = true,
        description = "JSON; or the tree file itself, or a project's files, with the other fields as query parameters.",
        content = {
            @Content(
                    mediaType = MediaType.APPLICATION_JSON_VALUE,
                    schema = @Schema(implementation = MissionRequest.class)),
            @Content(mediaType = MediaType.APPLICATION_XML_VALUE, schema = @Schema(type = "string")),
            @Content(
                    mediaType = MediaType.MULTIPART_FORM_DATA_VALUE,
                    schema = @Schema(implementation = TakesTree.Upload.class))
        })
@interface TakesTree {
    record Upload(
            @Schema(format = "binary", description = "The main file.")
            String tree,

            @ArraySchema(schema = @Schema(type = "string", format = "binary"))
            List<String> files,

            String robot,
            String mainTree) {}
}
