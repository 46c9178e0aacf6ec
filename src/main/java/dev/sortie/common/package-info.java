/** What many packages need: JSON as it is stored, the refusal of a request, its CPU budget, and small tools. */
package dev.sortie.common;
