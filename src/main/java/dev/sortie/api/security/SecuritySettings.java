package dev.sortie.api.security;

import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Checks of the tokens are in {@link Tokens}, since a failure while binding would print their values.
 *
 * @param rolesClaim the JWT claim that lists roles; dots lead into nested objects
 * @param rolePrefix what stands before viewer, operator and admin in that claim
 * @param nameClaim the JWT claim that is recorded as who gave a command
 * @param allowedOrigins other sites whose pages may call the API
 */
@ConfigurationProperties("sortie.security")
record SecuritySettings(
        @DefaultValue("") String adminToken,
        @DefaultValue("") String operatorToken,
        @DefaultValue("") String viewerToken,
        @DefaultValue("roles") String rolesClaim,
        @DefaultValue("") String rolePrefix,
        @DefaultValue("sub") String nameClaim,
        @DefaultValue List<String> allowedOrigins) {

    /** Empty where the role has none. A token read from a file often ends in a line break. */
    String token(Role role) {
        String token = switch (role) {
            case ADMIN -> adminToken;
            case OPERATOR -> operatorToken;
            case VIEWER -> viewerToken;
        };
        return token.strip();
    }

    @Override
    public String toString() {
        return "SecuritySettings";
    }
}
