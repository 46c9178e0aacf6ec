package dev.sortie.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import dev.sortie.testing.Chromium;
import java.util.ArrayList;
import java.util.List;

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
