/** Who may call what: bearer tokens and JWTs with three roles, or this machine alone where neither is set up. */
package dev.sortie.api.security;
