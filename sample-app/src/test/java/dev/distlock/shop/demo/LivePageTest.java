package dev.distlock.shop.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Scanner;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.TestMethodOrder;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;

/** The demo's page in a browser. Each test leaves a screenshot in target/screenshots; the order is for their sake. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class LivePageTest {

    @AutoClose
    static Chromium browser;

    @AutoClose
    static LiveDemo demo;

    @BeforeAll
    static void start() throws IOException, SQLException {
        browser = new Chromium();
        demo = new LiveDemo();
    }

    @BeforeEach
    void open() {
        browser.page.get(demo.address().toString());
        await().until(() -> find("#kill button").isEnabled());
    }

    @AfterEach
    void takeScreenshot(TestInfo test) throws IOException {
        Path directory = Files.createDirectories(Path.of("target/screenshots"));
        Files.write(
                directory.resolve(test.getTestMethod().orElseThrow().getName() + ".png"),
                find("body").getScreenshotAs(OutputType.BYTES));
    }

    @Test
    @Order(1)
    void theUnlockedSaleShowsWhatItSoldAndNoHolder() {
        String result = run("unlocked");

        int sold = new Scanner(result).nextInt();
        assertThat(sold).isBetween(Trials.ITEMS, Trials.BUYERS);
        assertThat(result).endsWith((sold > Trials.ITEMS ? sold - Trials.ITEMS : "none") + " oversold");
        assertThat(texts(".bar")).isEmpty();
    }

    @Test
    @Order(2)
    void theLockedSaleSellsExactlyTheStock() {
        assertThat(run("locked")).isEqualTo("100 sold of 100 in stock none oversold");
    }

    @Test
    @Order(3)
    void aKilledHolderIsOvertakenAndStartedAgain() {
        ProcessHandle killed = firstShop();

        assertThat(run("kill")).startsWith("1 sold of 1");

        assertThat(killed.isAlive()).isFalse();
        assertThat(firstShop().isAlive()).isTrue();
        assertTakeover("dead");
    }

    @Test
    @Order(4)
    void aPausedHolderIsOvertakenAndItsLateWriteIsRefused() {
        hold("hourly-report");

        assertThat(run("pause")).startsWith("1 sold of 1");

        assertTakeover("paused");
        assertThat(texts("#notes li.bad span"))
                .singleElement()
                .asString()
                .startsWith("shop-a")
                .contains("409", "has passed to a later request");
    }

    @Test
    void aLockNamedScriptShowsAsText() {
        hold("<script>");

        await().until(() -> listed().contains("<script>"));
        assertThat(texts("main script")).isEmpty();
    }

    @Test
    void aLockNamedStarListsOnlyItself() {
        hold("*");
        hold("plain");
        await().until(() -> listed().containsAll(List.of("*", "plain")));

        find("#prefix").sendKeys("*");

        await().untilAsserted(() -> assertThat(listed()).containsExactly("*"));
    }

    @Test
    void theControlsTakeOnlyPostsFromThePageItself() throws IOException {
        String here = demo.address().getAuthority();

        assertThat(status("POST /run/kill", here, "Origin: http://elsewhere.invalid"))
                .isEqualTo(403);
        assertThat(status("POST /run/kill", here, "Accept: */*")).isEqualTo(403);
        assertThat(status("POST /run/kill", "elsewhere.invalid", "Origin: http://elsewhere.invalid"))
                .isEqualTo(403);
        assertThat(status("GET /run/kill", here, "Origin: http://" + here)).isEqualTo(404);
        assertThat(status("POST /run/other", here, "Origin: http://" + here)).isEqualTo(400);
        assertThat(status("POST /locks", here, "Origin: http://" + here)).isEqualTo(400);
    }

    private static void assertTakeover(String stateOfTheFirst) {
        assertThat(texts(".lane:nth-child(1) .holds")).isNotEmpty();
        assertThat(texts(".lane:nth-child(1) ." + stateOfTheFirst)).hasSize(1);
        assertThat(texts(".lane:nth-child(2) .waits")).isNotEmpty();
        assertThat(texts(".lane:nth-child(2) .holds")).isNotEmpty();
        assertThat(texts("#notes li.good span")).singleElement().asString().startsWith("shop-b");
    }

    /** Presses a trial's button, and returns its result. */
    private static String run(String trial) {
        find("#" + trial + " button").click();
        await().until(() -> !texts("#" + trial + ".done, #problem:not(:empty)").isEmpty());
        assertThat(texts("#problem")).containsExactly("");
        return texts("#" + trial + " output").get(0);
    }

    private static void hold(String name) {
        find("#hold input").sendKeys(name, Keys.ENTER);
    }

    private static List<String> listed() {
        return texts("#locks td:first-child");
    }

    private static ProcessHandle firstShop() {
        return ProcessHandle.of(Long.parseLong(texts("#shops li").get(0).replaceAll("\\D", "")))
                .orElseThrow();
    }

    private static WebElement find(String selector) {
        return browser.page.findElement(By.cssSelector(selector));
    }

    /** In one step, because the page replaces its elements as it polls. */
    @SuppressWarnings("unchecked")
    private static List<String> texts(String selector) {
        return (List<String>) browser.page.executeScript(
                "return [...document.querySelectorAll(arguments[0])].map(node => node.textContent)", selector);
    }

    /** By hand, because the JDK's client will not send another Host. */
    private static int status(String request, String host, String header) throws IOException {
        URI page = demo.address();
        try (Socket socket = new Socket(page.getHost(), page.getPort())) {
            socket.getOutputStream()
                    .write("%s HTTP/1.0\r\nHost: %s\r\n%s\r\n\r\n"
                            .formatted(request, host, header)
                            .getBytes(UTF_8));
            return new Scanner(socket.getInputStream(), UTF_8).skip("\\S+").nextInt();
        }
    }

    private static ConditionFactory await() {
        return Awaitility.await().pollInterval(Duration.ofMillis(200)).atMost(Duration.ofMinutes(3));
    }
}
