package dev.sortie.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.FilePayload;
import dev.sortie.testing.Chromium;
import dev.sortie.testing.Client;
import dev.sortie.testing.Service;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The page at /docs fills in what has no example. What it then sends must work. DescriptionTest sends all examples. */
class TryItOutTest {
    @AutoClose
    private static Page page;

    @BeforeAll
    static void openThePage() {
        page = Chromium.shared().newPage();
        page.navigate(Service.shared().client().base() + "/docs");
    }

    @ParameterizedTest
    @CsvSource({
        "Missions/submitMission, application/json, 201",
        "Trees/validateTree, multipart/form-data, 200",
        "Missions/listMissions, , 200"
    })
    void anOperationWorksAsThePageOffersIt(String operation, String type, String status) {
        Locator block = page.locator("#operations-" + operation.replace('/', '-'));
        block.locator(".opblock-summary-control").click();
        block.getByText("Try it out").click();
        if (type != null) {
            block.getByLabel("Request content type").selectOption(type);
        }
        if ("multipart/form-data".equals(type)) {
            block.locator("input[type=file]")
                    .first()
                    .setInputFiles(new FilePayload(
                            "a.xml",
                            "application/xml",
                            Client.tree("<AlwaysSuccess/>").getBytes(UTF_8)));
        }
        block.locator("button.execute").click();

        assertThat(block.locator(".live-responses-table tbody .response-col_status"))
                .hasText(status);
    }
}
