/** Test files for trees: reading and running them, their reports, and making one from a recorded mission. */
package dev.sortie.treetest;
