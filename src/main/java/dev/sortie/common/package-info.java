/** The few things that most packages need: JSON as it is stored, the refusal of a request, and its CPU budget. */
package dev.sortie.common;
