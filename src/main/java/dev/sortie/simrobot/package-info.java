/** A simulated robot, and the adapter that runs such robots in this process. */
package dev.sortie.simrobot;
