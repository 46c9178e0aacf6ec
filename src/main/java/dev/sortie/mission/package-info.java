/** The life of one mission, from its submission or recovery until its final state is on disk. Nothing here blocks. */
package dev.sortie.mission;
