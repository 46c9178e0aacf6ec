package dev.sortie.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import dev.sortie.testing.Chromium;

/** The console, open beside a test of real processes. Without Chromium it does nothing, so that the test still runs. */
public final class Onlooker implements AutoCloseable {
    private final Tab tab = Chromium.program().isPresent() ? new Tab() : null;

    public Onlooker(String base, String address) {
        if (tab != null) {
            tab.open(base, address);
        }
    }

    public void sees(String selector, String text) {
        if (tab != null) {
            assertThat(tab.page.locator(selector)).containsText(text);
        }
    }

    public void seesNoBanner() {
        if (tab != null) {
            assertThat(tab.page.locator("#banners > *, #connection > *")).hasCount(0);
        }
    }

    @Override
    public void close() {
        if (tab != null) {
            tab.close();
        }
    }
}
