/** Which robot takes which mission of a pool. */
package dev.sortie.dispatch;
