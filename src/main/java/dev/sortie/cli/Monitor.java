package dev.sortie.cli;

import dev.sortie.adapter.net.Certificates;
import dev.sortie.adapter.net.Endpoint;
import dev.sortie.monitor.Groot2Server;
import dev.sortie.monitor.MissionClient;
import dev.sortie.monitor.MissionFollower;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import javax.net.ssl.SSLContext;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

@CommandLine.Command(
        name = "monitor",
        description = "Lets Groot2's monitor watch a mission, until it is stopped with Ctrl+C.",
        exitCodeListHeading = "Exit codes:%n",
        exitCodeList = {
            "1:The service stopped showing the mission",
            "2:Wrong arguments, or the mission or the port cannot be had"
        })
final class Monitor extends Subcommand implements Callable<Integer> {
    private static final int LAST_PORT = 65_534;

    @CommandLine.Parameters(
            index = "0",
            paramLabel = "URL",
            description = "The service, such as http://localhost:8080.")
    String url = "";

    @CommandLine.Parameters(index = "1", paramLabel = "MISSION", description = "The mission's id.")
    String mission = "";

    @CommandLine.Option(
            names = "--port",
            description = "The port on 127.0.0.1 for Groot2. The next one is taken too. Default: ${DEFAULT-VALUE}.")
    int port = 1667;

    @CommandLine.Option(
            names = "--token",
            defaultValue = "${env:SORTIE_TOKEN}",
            description = "A viewer's token. Default: the variable SORTIE_TOKEN.")
    @Nullable
    String token;

    @CommandLine.Option(
            names = "--ca-certificate",
            paramLabel = "PEM",
            description = "Trusts only a service that this authority signed.")
    @Nullable
    Path caCertificate;

    @Override
    public Integer call() throws InterruptedException {
        if (port < 1 || port > LAST_PORT) {
            throw new UnusableInput("--port must be from 1 to " + LAST_PORT + ".");
        }

        MissionFollower follower = connect();
        Groot2Server server = serve(follower);
        try (server) {
            print("Connect Groot2's monitor to " + Groot2Server.HOST + ", port " + port + ".");
            follower.follow();
            print("Groot2 can go on showing how it ended. Stop with Ctrl+C.");
            new CountDownLatch(1).await();
        } catch (MissionClient.Refused e) {
            printError(String.valueOf(e.getMessage()));
        }
        return 1;
    }

    private MissionFollower connect() {
        try {
            Endpoint service = Endpoint.parse(url.contains("://") ? url : "http://" + url, "http");
            String base = (service.secure() ? "https://" : "http://") + service.authority() + service.path();
            if (caCertificate != null && !service.secure()) {
                throw new UnusableInput("--ca-certificate needs a URL that begins with https://.");
            }
            String bearer = StringUtils.stripToNull(token);
            if (bearer != null && !StringUtils.isAsciiPrintable(bearer)) {
                throw new UnusableInput("The token holds characters that no HTTP header can.");
            }
            return new MissionFollower(new MissionClient(base, mission, bearer, tls()), Clock.systemUTC(), this::print);
        } catch (IllegalArgumentException e) {
            throw new UnusableInput(String.valueOf(e.getMessage()));
        } catch (MissionClient.Refused e) {
            throw new UnusableInput(
                    String.valueOf(e.getMessage()),
                    e.needsToken() ? "Give a viewer's token in SORTIE_TOKEN or with --token." : "");
        } catch (IOException e) {
            throw new UnusableInput("No mission could be read from " + url + ": " + e.getMessage());
        }
    }

    private Groot2Server serve(MissionFollower follower) {
        try {
            return new Groot2Server(follower, port, this::print);
        } catch (IOException e) {
            throw new UnusableInput(String.valueOf(e.getMessage()));
        }
    }

    private @Nullable SSLContext tls() {
        return caCertificate == null
                ? null
                : ((JdkSslContext) Certificates.build(Certificates.client(Certificates.read(caCertificate, null, null))
                                .sslProvider(SslProvider.JDK)))
                        .context();
    }
}
