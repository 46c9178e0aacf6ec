/** Checks someone else's robot against the protocol. */
package dev.sortie.robot.check;
