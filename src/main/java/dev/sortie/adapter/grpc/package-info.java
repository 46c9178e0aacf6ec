/** The robot protocol over one gRPC stream, which either side may open. */
package dev.sortie.adapter.grpc;
