package dev.sortie.api.security;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.security.Principal;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Access")
class WhoAmIController {
    /** {@code name} and {@code role} are null without a token. */
    record Identity(@Nullable String name, @Nullable Role role, boolean signInRequired) {}

    private final SignIn signIn;

    WhoAmIController(SignIn signIn) {
        this.signIn = signIn;
    }

    @Operation(
            operationId = "getIdentity",
            summary = "Tell whom the token stands for, and whether this service needs one")
    @GetMapping("/whoami")
    Identity whoAmI(@Nullable Principal principal) {
        return principal instanceof Caller caller
                ? new Identity(caller.getName(), caller.role(), signIn.isRequired())
                : new Identity(null, null, signIn.isRequired());
    }
}
