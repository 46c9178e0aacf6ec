/** Checks someone else's robot against the protocol. */
package dev.sortie.robotcheck;
