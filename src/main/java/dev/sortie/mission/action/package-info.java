/** The actions that a mission has started, on its robot or as questions to an operator. */
package dev.sortie.mission.action;
