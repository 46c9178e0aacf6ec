/** The robots and missions that one loop owns together: queues, admission, recovery and handover. */
package dev.sortie.rendezvous;
