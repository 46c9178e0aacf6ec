/** The few things that most packages need: JSON as it is stored, and the refusal of a request. */
package dev.sortie.common;
