/** How missions ask for resources and rendezvous, and how they are answered. */
package dev.sortie.claim;
