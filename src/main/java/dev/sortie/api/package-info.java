/** The HTTP interface: controllers, request bodies, SSE and problem details. */
package dev.sortie.api;
