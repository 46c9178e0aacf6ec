/** Tries every way that a tree can go, on the engine that runs missions. */
package dev.sortie.exploration;
