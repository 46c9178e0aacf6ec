package dev.sortie.testing;

import dev.sortie.Sortie;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.assertj.core.util.Files;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.http.client.ReactorResourceFactory;

/** The whole service inside the test's JVM, on a real socket and with a store of its own. */
public final class Service implements AutoCloseable {
    private static Service shared;
    private static ApiContract contract;

    private final Path data;
    private final ConfigurableApplicationContext context;

    /** Settings look like {@code --sortie.link-timeout=5s}. */
    public Service(String... settings) {
        this(Files.newTemporaryFolder().toPath(), settings);
    }

    /** On a store that is there already. The folder is deleted on closing. */
    public Service(Path data, String... settings) {
        this.data = data;
        SpringApplication application = new SpringApplication(Sortie.class);
        // Closing a service that used the shared event loops would take every other server in this JVM with it.
        ReactorResourceFactory ownLoops = new ReactorResourceFactory();
        ownLoops.setUseGlobalResources(false);
        application.addInitializers((GenericApplicationContext starting) ->
                starting.registerBean(ReactorResourceFactory.class, () -> ownLoops));
        context = application.run(Stream.concat(
                        Stream.of("--server.port=0", "--sortie.data-dir=" + data, "--logging.level.root=warn"),
                        Stream.of(settings))
                .toArray(String[]::new));
    }

    /** One with default settings for all tests that need no other. They must leave each other's robots alone. */
    public static synchronized Service shared() {
        if (shared == null) {
            shared = new Service();
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        return shared;
    }

    /** It checks every exchange against the OpenAPI description. */
    public Client client() {
        Client client =
                new Client("http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port"));
        return client.checkedBy(contract(client));
    }

    /** All services of a JVM have the same description. Only one that serves it can be asked. */
    private static synchronized ApiContract contract(Client client) {
        if (contract == null) {
            Client.Reply reply = client.get("/openapi");
            contract = reply.status() == 404 ? null : new ApiContract(reply.expect(200));
        }
        return contract;
    }

    public ConfigurableApplicationContext context() {
        return context;
    }

    @Override
    public void close() {
        context.close();
        FileUtils.deleteQuietly(data.toFile());
    }
}
