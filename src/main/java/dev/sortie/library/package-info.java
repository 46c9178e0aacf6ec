/** Named, versioned trees and palettes that submissions can draw on. */
package dev.sortie.library;
