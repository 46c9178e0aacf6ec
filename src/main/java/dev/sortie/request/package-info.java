/** The JSON requests that both the HTTP interface and the command line read. */
package dev.sortie.request;
