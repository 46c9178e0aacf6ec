package dev.sortie.shard;

import dev.sortie.archive.ShardLoader;

/** What all shards of a process share. */
record ShardServices(
        RobotSetup robots, Admission admission, ShardLoader loader, Whereabouts whereabouts, ShardCalls calls) {}
