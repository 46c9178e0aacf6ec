/** Shared lifts, aisles and zones: who is granted which. */
package dev.sortie.resource;
