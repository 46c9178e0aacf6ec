/** Drives vehicles that speak VDA 5050, and gives their orders the guarantees that the standard lacks. */
package dev.sortie.adapter.vda5050;
