/** The expression language and the blackboard that it works on. */
package dev.sortie.script;
