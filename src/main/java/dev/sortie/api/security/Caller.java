package dev.sortie.api.security;

import java.security.Principal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.security.authentication.AbstractAuthenticationToken;
import org.springframework.security.core.authority.AuthorityUtils;

/** The principal of a request. */
public final class Caller extends AbstractAuthenticationToken {
    private final String name;
    private final @Nullable Role role;
    private final @Nullable Instant expiresAt;

    /** @param role null for someone whom the identity provider knows but has given no role here */
    Caller(String name, @Nullable Role role, @Nullable Instant expiresAt) {
        super(AuthorityUtils.NO_AUTHORITIES);
        this.name = name;
        this.role = role;
        this.expiresAt = expiresAt;
        setAuthenticated(true);
    }

    public static boolean has(@Nullable Principal principal, Role needed) {
        return principal instanceof Caller caller && caller.role != null && caller.role.includes(needed);
    }

    @Nullable
    Role role() {
        return role;
    }

    @Nullable
    Instant expiresAt() {
        return expiresAt;
    }

    @Override
    public String getPrincipal() {
        return name;
    }

    @Override
    public @Nullable Object getCredentials() {
        return null;
    }
}
