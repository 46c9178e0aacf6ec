/** What outlives the process, in SQLite or PostgreSQL. Bodies are JSON that other packages write and read. */
package dev.sortie.store;
