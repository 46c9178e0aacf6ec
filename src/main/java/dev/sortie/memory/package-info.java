/** The one budget against which all that is large is counted before it is built. */
package dev.sortie.memory;
