package dev.sortie.api.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.security.oauth2.server.resource.autoconfigure.OAuth2ResourceServerProperties;
import org.springframework.security.oauth2.jwt.BadJwtException;
import org.springframework.security.oauth2.jwt.ReactiveJwtDecoder;

class JwtDecodersTest {
    private enum Verdict {
        ACCEPTED,
        REFUSED,
        UNAVAILABLE
    }

    @AutoClose
    private final IdentityProvider provider = new IdentityProvider();

    private final AtomicLong nanos = new AtomicLong();
    private final OAuth2ResourceServerProperties.Jwt settings = new OAuth2ResourceServerProperties.Jwt();
    private final String token = provider.sign(provider.claims());
    private ReactiveJwtDecoder decoder = decoder(provider.issuer(), "sortie");

    private ReactiveJwtDecoder decoder(String issuer, String... audiences) {
        settings.setIssuerUri(issuer);
        settings.setAudiences(List.of(audiences));
        return JwtDecoders.of(settings, null, nanos::get);
    }

    private Verdict verdict(String shown) {
        return decoder.decode(shown)
                .thenReturn(Verdict.ACCEPTED)
                .onErrorReturn(BadJwtException.class, Verdict.REFUSED)
                .onErrorReturn(Verdict.UNAVAILABLE)
                .block(Duration.ofSeconds(30));
    }

    private void pass(Duration time) {
        nanos.addAndGet(time.toNanos());
    }

    @Test
    void aWithdrawnKeyIsRefusedAfterAMinute() {
        assertThat(verdict(token)).isEqualTo(Verdict.ACCEPTED);
        provider.rotate();
        pass(Duration.ofSeconds(59));
        assertThat(verdict(token)).isEqualTo(Verdict.ACCEPTED);

        pass(Duration.ofSeconds(1));

        assertThat(verdict(token)).isEqualTo(Verdict.REFUSED);
    }

    @Test
    void aNewKeyIsFetchedButUnknownOnesCannotFloodTheProvider() {
        verdict(token);
        provider.rotate();
        pass(ProviderKeys.PAUSE);

        assertThat(verdict(provider.sign(provider.claims()))).isEqualTo(Verdict.ACCEPTED);
        for (int i = 0; i < 20; i++) {
            assertThat(verdict(token)).isEqualTo(Verdict.REFUSED);
        }
        assertThat(provider.fetches()).isEqualTo(2);
    }

    @Test
    void knownKeysBridgeAHangingProviderForFiveMinutes() {
        verdict(token);
        provider.hang(true);

        pass(Duration.ofSeconds(299));
        assertThat(verdict(token)).isEqualTo(Verdict.ACCEPTED);
        pass(Duration.ofSeconds(1));
        assertThat(verdict(token)).isEqualTo(Verdict.UNAVAILABLE);

        provider.hang(false);
        pass(ProviderKeys.PAUSE);
        assertThat(verdict(token)).isEqualTo(Verdict.ACCEPTED);
    }

    @Test
    void aProviderMustNameTheIssuerUnlessItsKeysAreGiven() {
        decoder = decoder(provider.issuer() + "/other", "sortie");
        assertThat(verdict(token)).isEqualTo(Verdict.UNAVAILABLE);

        settings.setJwkSetUri(provider.issuer() + "/keys");
        decoder = decoder("https://public.example", "sortie");
        assertThat(verdict(provider.sign(provider.claims().issuer("https://public.example"))))
                .isEqualTo(Verdict.ACCEPTED);
        assertThat(verdict(token)).isEqualTo(Verdict.REFUSED);
    }

    @Test
    void aProviderNeedsAnAudience() {
        assertThatThrownBy(() -> decoder(provider.issuer())).hasMessageContaining("jwt.audiences is not set");
        assertThatThrownBy(() -> decoder(provider.issuer(), " ")).hasMessageContaining("jwt.audiences is not set");
    }
}
