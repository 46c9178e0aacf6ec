/** The outside services that trees may call, and the limit on calls under way. */
package dev.sortie.gateway;
