/** JSON schemas for the OpenAPI description, derived from records. */
package dev.sortie.api.schema;
