/** The robot protocol over HTTP: commands as requests, reports as server-sent events. */
package dev.sortie.adapter.http;
