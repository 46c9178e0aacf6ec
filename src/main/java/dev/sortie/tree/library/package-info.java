/** Completes a submission with the trees and declarations that it needs from a collection of other files. */
package dev.sortie.tree.library;
