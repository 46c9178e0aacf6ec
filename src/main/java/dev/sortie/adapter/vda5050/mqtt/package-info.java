/** One MQTT connection for all the vehicles of a broker. */
package dev.sortie.adapter.vda5050.mqtt;
