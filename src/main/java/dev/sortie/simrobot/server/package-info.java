/** Puts simulated robots on the network: as HTTP or gRPC servers, or dialing in to Sortie over gRPC. */
package dev.sortie.simrobot.server;
