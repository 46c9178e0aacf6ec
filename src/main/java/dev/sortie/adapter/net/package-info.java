/** What the network adapters share: addresses, TLS, threads and dialing. */
package dev.sortie.adapter.net;
