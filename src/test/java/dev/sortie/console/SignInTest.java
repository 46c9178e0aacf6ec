package dev.sortie.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.sortie.testing.Client.tree;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sortie.testing.Client;
import dev.sortie.testing.Service;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SignInTest {
    private static final String VIEWER = "secret-of-the-viewer";
    private static final String OPERATOR = "secret-of-the-operator";

    @AutoClose
    private final Tab tab = new Tab();

    @Test
    void anOperatorRunsTheExampleAndAViewerCannotSteer() {
        try (Service service = new Service(
                "--sortie.security.viewer-token=" + VIEWER, "--sortie.security.operator-token=" + OPERATOR)) {
            Client api = service.client().with("Authorization", "Bearer " + OPERATOR);
            List<String> addresses = new ArrayList<>();
            tab.page.onRequest(request -> addresses.add(request.url()));
            tab.open(api.base(), "/");
            signIn("a-wrong-secret-token");
            assertThat(tab.page.locator("main")).containsText("does not accept this token");
            signIn(OPERATOR);
            tab.button("Run an example").click();
            assertThat(tab.page.locator("h1")).hasText("Delivery");
            tab.button("Sign out").click();

            String id = api.submit(tree("<AskOperator question='Go?' options='yes;no'/>"), "");
            tab.open(api.base(), "/missions/" + id);
            tab.page.reload();
            signIn(VIEWER);
            assertThat(tab.page.locator(".notices")).containsText("Only an operator can answer.");
            for (String button : List.of("Pause", "Resume", "Cancel", "yes", "Add an entry")) {
                assertThat(tab.button(button)).hasCount(0);
            }
            tab.page.reload();
            assertThat(tab.labelled("Events")).containsText("AskOperator started");
            api.post("/missions/" + id + "/pause").expect(200);
            assertThat(tab.labelled("State")).hasText("Paused");
            tab.link("Submit").click();
            assertThat(tab.button("Dry run")).isVisible();
            assertThat(tab.button("Start mission")).hasCount(0);

            addresses.add(tab.page.url());
            assertEquals(
                    List.of(),
                    addresses.stream()
                            .filter(url -> url.contains("secret") || !url.startsWith(api.base()))
                            .toList());
        }
    }

    private void signIn(String token) {
        tab.labelled("Token").fill(token);
        tab.button("Sign in").click();
    }

    @Test
    void theBarFitsAPhone() {
        tab.wide(390).as(ConsoleService.User.VIEWER).open("/");
        assertThat(tab.link("API")).isInViewport();
        tab.assertFitsItsWidth();
    }
}
