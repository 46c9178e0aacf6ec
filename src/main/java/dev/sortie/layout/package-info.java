/** Plants' layouts in the Layout Interchange Format (LIF), and routes through them. */
package dev.sortie.layout;
