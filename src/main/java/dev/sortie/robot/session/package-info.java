/** The robot protocol, written once above the adapters: the link, and the rules for starting and stopping actions. */
package dev.sortie.robot.session;
