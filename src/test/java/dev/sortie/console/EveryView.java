package dev.sortie.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import dev.sortie.console.WatchedSite.View;
import dev.sortie.testing.Chromium;
import dev.sortie.testing.Client;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * Every view of the console, open to an operator and to a viewer beside a test that kills the service behind them. A tab
 * for each would take too long to load, so each role has one tab with all its views below one another. Without Chromium
 * there are no tabs, so that the test still runs.
 */
public final class EveryView implements AutoCloseable {
    private static final String SHOW_ALL = """
            async ({ role, views, tree }) => {
              const { session } = await import('./console/service/session.js');
              const { PAGES } = await import('./console/shell/pages.js');
              const { draft } = await import('./console/submit/drafts.js');
              const show = ({ root, signal, watch }) => {
                // A browser has only six connections to a host, so the views share the fleet's stream.
                const stream = watch.keepFresh(signal);
                watch.keepFresh = () => stream;
                draft('trial', { path: '/all', trial: { title: 'Dry run', status: 'SUCCESS', scenario: { tree } } });
                return Promise.all(views.map(([address, viewRole]) => {
                  const { pathname, searchParams: query } = new URL(`route:${address}`);
                  const page = PAGES.find(({ path }) => path.test(pathname));
                  const frame = root.appendChild(document.createElement('div'));
                  frame.dataset.address = address;
                  frame.style.cssText = 'height: 800px; overflow: auto; contain: strict';
                  const own = frame.appendChild(document.createElement('div'));
                  session.identity.role = viewRole;
                  const shown = page.show({ root: own, query, signal, watch, id: page.path.exec(pathname)[1] });
                  session.identity.role = role;
                  return shown;
                }));
              };
              PAGES.push({ path: /^.all$/, show });
              history.replaceState(null, '', '#/all');
              // The service has no tokens, so the tab is told its role as a sign-in would tell it.
              session.signIn('', { name: role, role, signInRequired: true });
            }""";

    private static final String TROUBLE = """
            #banners > *, #connection > *, .toast, .stale, .refusal, .notice[data-mark=FAILURE],
            .notice:has-text('out of date'), .notice:has-text('incomplete'), .notice:has-text('cannot be read')""";

    private record Watcher(Tab tab, List<View> views) {}

    private final List<Watcher> watchers = new ArrayList<>();
    private final WatchedSite site;

    /** Sets a small site up through the API, and opens the console at {@code base}. */
    public EveryView(String base, Client api) {
        site = new WatchedSite(api);
        if (Chromium.program().isPresent()) {
            open(base, "viewer", site.views(false), List.of());
            open(base, "operator", site.views(true), site.adminViews());
        }
        inEach((frame, view) -> view.before().accept(frame));
    }

    private void open(String base, String role, List<View> own, List<View> ofAnAdmin) {
        List<View> views = new ArrayList<>(own);
        views.addAll(ofAnAdmin);
        Tab tab = new Tab();
        watchers.add(new Watcher(tab, views));
        tab.open(base, "/library");
        assertThat(tab.link("Library")).isVisible();
        List<List<String>> addresses = views.stream()
                .map(view -> List.of(view.address(), ofAnAdmin.contains(view) ? "admin" : role))
                .toList();
        tab.page.evaluate(SHOW_ALL, Map.of("role", role, "views", addresses, "tree", WatchedSite.DRAFT));
    }

    public void assertTellsOfTheLoss() {
        watchers.forEach(
                watcher -> assertThat(watcher.tab().page.locator("#connection")).containsText("cannot be reached"));
    }

    /** Changes the site through a survivor. Each view must then show that, and no trouble. A reload would leave no view. */
    public void assertFollows(Client survivor) {
        site.change(survivor);
        inEach((frame, view) -> view.after().accept(frame));
        watchers.forEach(
                watcher -> assertThat(watcher.tab().page.locator(TROUBLE)).hasText(new String[0]));
    }

    private void inEach(BiConsumer<Locator, View> step) {
        for (Watcher watcher : watchers) {
            for (View view : watcher.views()) {
                step.accept(watcher.tab().page.locator("[data-address='" + view.address() + "'] > div"), view);
            }
        }
    }

    @Override
    public void close() {
        watchers.forEach(watcher -> watcher.tab().close());
    }
}
