package dev.sortie.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.ColorScheme;
import dev.sortie.testing.Chromium;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** A browser tab with the console. Closing it fails the test if a script threw or the page broke its security policy. */
final class Tab implements AutoCloseable {
    final Page page = Chromium.shared().newPage();
    private final List<String> faults = new ArrayList<>();

    Tab() {
        page.onPageError(faults::add);
        page.onConsoleMessage(message -> {
            if (message.text().contains("Content Security Policy")
                    || message.text().contains("TypeError")) {
                faults.add(message.text());
            }
        });
    }

    /** Gives the window a width in pixels. */
    Tab wide(int width) {
        page.setViewportSize(width, 860);
        return this;
    }

    Tab in(ColorScheme scheme) {
        page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(scheme));
        return this;
    }

    /** Has the tab begin signed in. Call it before the first address is opened. */
    Tab as(ConsoleService.User user) {
        page.addInitScript("""
                if (location.protocol === 'http:' && !sessionStorage.getItem('begun')) {
                  sessionStorage.setItem('begun', 'yes');
                  sessionStorage.setItem('sortie.token', '%s');
                }""".formatted(user.token()));
        return this;
    }

    /** Opens an address of the {@link ConsoleService}. */
    void open(String address) {
        open(ConsoleService.api().base(), address);
    }

    /** Does something that sends a request to such an address, which hangs. Later ones get through. */
    void withoutAnAnswer(String address, Runnable step) {
        AtomicBoolean isCaught = new AtomicBoolean();
        page.route(address, route -> {
            if (isCaught.getAndSet(true)) {
                route.resume();
            }
        });
        step.run();
        page.waitForCondition(isCaught::get);
    }

    /** Fails if the page or its view has to be scrolled sideways. */
    void assertFitsItsWidth() {
        assertThat(page.evaluate("""
                        [document.documentElement, document.getElementById('view')]
                          .map(element => element.scrollWidth - element.clientWidth)""")).as("pixels beyond the right edge").isEqualTo(List.of(0, 0));
    }

    void open(String base, String address) {
        page.navigate(base + "/#" + address);
    }

    Locator button(String name) {
        return named(AriaRole.BUTTON, name);
    }

    Locator link(String name) {
        return named(AriaRole.LINK, name);
    }

    Locator labelled(String label) {
        return page.getByLabel(label, new Page.GetByLabelOptions().setExact(true));
    }

    /** A node as a screen reader names it, such as {@code Dock, Running}. */
    Locator node(String label) {
        return named(AriaRole.TREEITEM, label);
    }

    Locator selectedNode() {
        return page.locator("[role=treeitem][aria-selected]");
    }

    private Locator named(AriaRole role, String name) {
        return page.getByRole(role, new Page.GetByRoleOptions().setName(name).setExact(true));
    }

    @Override
    public void close() {
        page.close();
        assertThat(faults).isEmpty();
    }
}
