package dev.sortie.cli;

import dev.sortie.adapter.net.Certificates;
import dev.sortie.robot.RobotSpec;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The token and TLS files of one end of a robot's link. */
final class CredentialOptions {
    @Option(
            names = "--token",
            defaultValue = "${env:ROBOT_TOKEN}",
            description = "The robot's bearer token. Default: the variable ROBOT_TOKEN.")
    @Nullable
    String token;

    @Option(
            names = "--ca-certificate",
            paramLabel = "PEM",
            description = "Trusts only peers that this authority signed.")
    @Nullable
    Path caCertificate;

    @Option(names = "--certificate", paramLabel = "PEM", description = "The certificate to show.")
    @Nullable
    Path certificate;

    @Option(names = "--private-key", paramLabel = "PEM", description = "That certificate's key.")
    @Nullable
    Path privateKey;

    RobotSpec.@Nullable Tls tls() {
        return Certificates.read(caCertificate, certificate, privateKey);
    }

    RobotSpec robot(String id, String adapter, @Nullable String url) {
        return new RobotSpec(id, adapter, url, token, tls(), Map.of());
    }
}
