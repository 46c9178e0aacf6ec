/** The plain data that the interfaces and the missions share: submissions, commands, states and views. */
package dev.sortie.model;
