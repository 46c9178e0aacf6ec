package dev.sortie.testing;

import dev.sortie.robot.RobotSpec;
import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;

/** A certificate authority that exists for one test run. */
public final class TestAuthority {
    private final X509Bundle root;

    public TestAuthority() {
        try {
            root = new CertificateBuilder()
                    .subject("CN=Test authority")
                    .setIsCertificateAuthority(true)
                    .buildSelfSigned();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    /** Trusts this authority, and shows no certificate. */
    public RobotSpec.Tls trust() {
        return new RobotSpec.Tls(root.getCertificatePEM(), null, null);
    }

    /** Trusts this authority, and shows a certificate of it for an IP address. */
    public RobotSpec.Tls identity(String address) {
        try {
            X509Bundle leaf = new CertificateBuilder()
                    .subject("CN=Test peer")
                    .addSanIpAddress(address)
                    .buildIssuedBy(root);
            return new RobotSpec.Tls(root.getCertificatePEM(), leaf.getCertificatePEM(), leaf.getPrivateKeyPEM());
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
