/** The robot protocol, written once above the adapters, which only carry its messages. */
package dev.sortie.robot;
