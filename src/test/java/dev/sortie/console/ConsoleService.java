package dev.sortie.console;

import dev.sortie.testing.Client;
import dev.sortie.testing.Service;
import java.util.Locale;

/**
 * The one service, with tokens, that the console's tests share. A test uses robots and names of its own, and lifts a
 * fleet hold that it has set.
 */
final class ConsoleService {
    enum User {
        VIEWER,
        OPERATOR,
        ADMIN;

        /** With spaces, which a token may hold. */
        String token() {
            return "secret of the " + role();
        }

        String role() {
            return name().toLowerCase(Locale.ROOT);
        }

        String setting() {
            return "--sortie.security." + role() + "-token=" + token();
        }
    }

    private static Service shared;

    private ConsoleService() {}

    static synchronized Service service() {
        if (shared == null) {
            shared = new Service(
                    User.VIEWER.setting(), User.OPERATOR.setting(), User.ADMIN.setting(), "--sortie.cancel-timeout=2s");
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        return shared;
    }

    /** Calls the service as its admin. */
    static Client api() {
        return service().client().with("Authorization", "Bearer " + User.ADMIN.token());
    }
}
