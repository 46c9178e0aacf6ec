package dev.sortie.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.sortie.console.ConsoleService.User.OPERATOR;
import static dev.sortie.console.ConsoleService.User.VIEWER;
import static dev.sortie.testing.Client.tree;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sortie.api.security.IdentityProvider;
import dev.sortie.testing.Client;
import dev.sortie.testing.Service;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** An install of its own, from the first sign-in while it is empty to over a thousand missions. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SignInTest {
    @AutoClose
    private static final IdentityProvider provider = new IdentityProvider();

    @AutoClose
    private static final Service service = new Service(
            VIEWER.setting(),
            OPERATOR.setting(),
            "--spring.security.oauth2.resourceserver.jwt.issuer-uri=" + provider.issuer(),
            "--spring.security.oauth2.resourceserver.jwt.audiences=sortie");

    private final Client api = service.client().with("Authorization", "Bearer " + OPERATOR.token());

    @AutoClose
    private final Tab tab = new Tab();

    @Test
    @Order(1)
    void anOperatorRunsTheExampleAndAViewerCannotSteer() {
        List<String> addresses = new ArrayList<>();
        tab.page.onRequest(request -> addresses.add(request.url()));
        tab.open(api.base(), "/");
        signIn(OPERATOR.token());
        tab.button("Run an example").click();
        assertThat(tab.page.locator("h1")).hasText("Delivery");
        tab.button("Sign out").click();

        String id = api.submit(tree("<AskOperator question='Go?' options='yes;no'/>"), "");
        tab.open(api.base(), "/missions/" + id);
        tab.page.reload();
        signIn(VIEWER.token());
        assertThat(tab.page.locator("main")).containsText("Only an operator can answer.");
        for (String button : List.of("Pause", "Resume", "Cancel", "yes", "Add an entry", "Hold fleet")) {
            assertThat(tab.button(button)).hasCount(0);
        }
        tab.page.reload();
        assertThat(tab.labelled("State")).hasText("Running");
        api.post("/missions/" + id + "/cancel").expect(200);
        assertThat(tab.labelled("State")).hasText("Canceled");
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

    @Test
    @Order(2)
    void aRefusedTokenIsGivenItsReason() {
        String expired = provider.sign(provider.claims().claim("exp", 1000));
        tab.open(api.base(), "/");
        signIn("a-wrong-token");
        assertThat(tab.page.locator(".refusal")).containsText("not valid");
        signIn(expired);
        assertThat(tab.page.locator(".refusal")).containsText("expired");
        signIn(provider.sign(provider.claims()));
        assertThat(tab.page.locator(".refusal")).containsText("gives you no role");

        signIn(VIEWER.token());
        assertThat(tab.link("Robots")).isVisible();
        tab.page.evaluate("token => sessionStorage.setItem('sortie.token', token)", expired);
        assertThat(tab.page.locator(".refusal")).containsText("You were signed out.");
        assertThat(tab.page.locator(".refusal")).containsText("expired");
    }

    @Test
    @Order(3)
    void anOldQuestionAndAnOldPauseShowBehindAThousandMissions() {
        String asking = api.submit(tree("<AskOperator question='Is anybody there?' options='here'/>"), "robot=sim-2");
        String paused = api.submit(tree("<Work ms='600000'/>"), "robot=sim-3");
        api.awaitState(paused, "RUNNING");
        api.post("/missions/" + paused + "/pause").expect(200);
        IntStream.range(0, 1001).parallel().forEach(n -> api.submit(tree("<Dock/>"), "robot=sim-2"));

        tab.as(OPERATOR).open(api.base(), "/robots");
        assertThat(tab.labelled("sim-3")).containsText("Paused");
        assertThat(tab.labelled("sim-2")).containsText("Waiting for an operator");
        assertThat(tab.page).hasTitle("(1) Robots · Sortie");
        api.post("/robots/sim-2/drain").expect(200);
        tab.link("Now").click();
        assertThat(tab.page).hasTitle("(2) Now · Sortie");
        tab.button("here").click();
        api.awaitState(asking, "SUCCEEDED");
    }

    private void signIn(String token) {
        tab.labelled("Token").fill(token);
        tab.button("Sign in").click();
    }
}
