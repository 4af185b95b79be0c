package dev.distlock.actuate;

import static dev.distlock.core.Fleet.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.distlock.LockAdmin;
import dev.distlock.LockHandle;
import dev.distlock.autoconfigure.TestApplication;
import dev.distlock.core.Fleet;
import dev.distlock.core.LockEngine;
import dev.distlock.local.LocalLockStore;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@ExtendWith(OutputCaptureExtension.class)
class LocksEndpointTest {

    @ParameterizedTest
    @CsvSource({"SERVLET", "REACTIVE"})
    void anyNameIsShownAsTextAndNothingCanBeFreedByDefault(WebApplicationType stack) throws Exception {
        try (var server = start(stack, "management.endpoint.health.show-details=always")) {
            for (String name : List.of("<script>", "*", "/a//b/../c.json", "é 日本🔒,+%2F&;")) {
                try (LockHandle held = TestApplication.occupy(server, name);
                        LockHandle other = TestApplication.occupy(server, "other")) {
                    HttpResponse<String> one = send(server, "GET", "locks?name=" + encoded(name));

                    assertThat(one.headers().firstValue("Content-Type").orElseThrow())
                            .endsWith("json");
                    assertThat(json(one).at("/name").asString()).isEqualTo(name);
                    assertThat(json(one).at("/holders/0/token").asLong()).isEqualTo(held.fencingToken());
                    assertThat(json(send(server, "GET", "locks?prefix=" + encoded(name)))
                                    .findValuesAsString("name"))
                            .containsExactly(name);
                    assertThat(force(server, name, held.fencingToken())).isEqualTo(405);
                    assertThat(held.isHeld()).isTrue();
                }
            }
            assertThat(send(server, "GET", "locks?name=free").statusCode()).isEqualTo(404);
            for (String mistake : List.of("cursor=nonsense", "name=", "name=~distlock:tokens", "name=a&prefix=a")) {
                HttpResponse<String> refusal = send(server, "GET", "locks?" + mistake);
                assertThat(refusal.statusCode()).as(mistake).isEqualTo(400);
                assertThat(json(refusal).at("/error").asString()).isNotBlank();
            }
            assertThat(json(send(server, "GET", "health/distlock"))
                            .at("/status")
                            .asString())
                    .isEqualTo("UP");
        }
    }

    @Test
    void writeAccessFreesALockByItsTokenAndLogsOneLine(CapturedOutput log) throws Exception {
        try (var server = start(WebApplicationType.SERVLET, "management.endpoint.locks.access=unrestricted")) {
            String name = "stuck\nforged";
            LockHandle held = TestApplication.occupy(server, name);

            assertThat(send(server, "DELETE", "locks?name=stuck").statusCode()).isEqualTo(400);
            assertThat(send(server, "DELETE", "locks?name=stuck&token=any").statusCode())
                    .isEqualTo(400);
            assertThat(force(server, name, held.fencingToken() + 1)).isEqualTo(409);
            assertThat(held.isHeld()).isTrue();
            assertThat(force(server, name, held.fencingToken())).isEqualTo(202);

            await().until(() -> !held.isHeld()
                    && send(server, "GET", "locks?name=" + encoded(name)).statusCode() == 404);
            assertThat(log.getAll().lines().filter(line -> line.contains("is being released by force")))
                    .singleElement()
                    .asString()
                    .contains("stuck", "forged", "token " + held.fencingToken());
        }
    }

    @Test
    void javaApiNeedsNoActuatorAndBacksOff() {
        var runner = TestApplication.runner()
                .withClassLoader(
                        new FilteredClassLoader("org.springframework.boot.actuate", "org.springframework.boot.health"));

        runner.run(context ->
                assertThat(context).hasSingleBean(LockAdmin.class).doesNotHaveBean("distlockHealthIndicator"));
        try (LockEngine engine = Fleet.engine(LocalLockStore.isolated(), "own")) {
            runner.withBean("own", LockAdmin.class, () -> new InspectingLockAdmin(engine))
                    .run(context ->
                            assertThat(context).getBeanNames(LockAdmin.class).containsExactly("own"));
        }
    }

    private static ConfigurableApplicationContext start(WebApplicationType stack, String property) {
        return TestApplication.launcher(Everything.class)
                .web(stack)
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "server.shutdown=immediate",
                        "management.endpoints.web.exposure.include=health,locks",
                        property)
                .run();
    }

    private static int force(ConfigurableApplicationContext server, String name, long token) throws Exception {
        return send(server, "DELETE", "locks?name=" + encoded(name) + "&token=" + token)
                .statusCode();
    }

    private static HttpResponse<String> send(ConfigurableApplicationContext server, String method, String path)
            throws Exception {
        String port = server.getEnvironment().getProperty("local.server.port");
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/actuator/" + path))
                .version(HttpClient.Version.HTTP_1_1)
                .method(method, HttpRequest.BodyPublishers.noBody())
                .build();
        return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
    }

    private static String encoded(String text) {
        return URLEncoder.encode(text, UTF_8);
    }

    private static JsonNode json(HttpResponse<String> response) {
        return JsonMapper.shared().readTree(response.body());
    }

    @EnableAutoConfiguration
    static class Everything {}
}
