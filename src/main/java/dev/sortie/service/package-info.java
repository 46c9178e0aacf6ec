/** Puts the parts together: settings, threads, and the order of start and shutdown. */
package dev.sortie.service;
