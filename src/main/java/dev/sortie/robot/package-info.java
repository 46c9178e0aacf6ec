/** What an adapter implements, and the messages that it carries. Plug-ins are compiled against this package. */
package dev.sortie.robot;
