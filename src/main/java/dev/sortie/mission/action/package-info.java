/** The actions that a mission has started, on its robot, at a service, as claims or as questions to an operator. */
package dev.sortie.mission.action;
