/** Reads missions, their trees and whole shards from the store. These reads block, so no loop may call them. */
package dev.sortie.archive;
