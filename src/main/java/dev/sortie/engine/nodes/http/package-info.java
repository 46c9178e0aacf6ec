/** The node that calls an outside service. It only builds the request, and does no I/O. */
package dev.sortie.engine.nodes.http;
