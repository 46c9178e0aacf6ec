/** Shares the shards among replicas, and carries each request and dialing robot to the replica that owns it. */
package dev.sortie.cluster;
