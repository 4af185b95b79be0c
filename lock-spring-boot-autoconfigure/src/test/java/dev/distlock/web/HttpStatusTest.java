package dev.distlock.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.distlock.DistributedLock;
import dev.distlock.IdempotencyConflictException;
import dev.distlock.LockBusyException;
import dev.distlock.LockException;
import dev.distlock.LockHandle;
import dev.distlock.LockLostException;
import dev.distlock.LockTemplate;
import dev.distlock.LockUnavailableException;
import dev.distlock.RateLimited;
import dev.distlock.autoconfigure.DistributedLockWebAutoConfiguration;
import dev.distlock.autoconfigure.TestApplication;
import jakarta.servlet.FilterChain;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.web.server.context.WebServerApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.annotation.Order;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.filter.OncePerRequestFilter;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebExceptionHandler;
import reactor.core.publisher.Mono;

class HttpStatusTest {

    @ParameterizedTest
    @CsvSource({"SERVLET, false", "SERVLET, true", "REACTIVE, false", "REACTIVE, true"})
    void aLocksFailureGetsItsStatusAndNamesNoKeyAndNoHolder(WebApplicationType stack, boolean problemDetails)
            throws Exception {
        try (var server = start(stack, problemDetails, Failing.class, Handling.class);
                LockHandle other = TestApplication.occupy(server, "secret-key")) {
            Map<String, Integer> statuses = Map.of(
                    "/busy", 409, "/later", 409, "/down", 503, "/lost", 500, "/wrapped", 409, "/interrupted", 500);
            for (var expected : statuses.entrySet()) {
                HttpResponse<String> response = get(server, expected.getKey());

                assertThat(response.statusCode()).as(expected.getKey()).isEqualTo(expected.getValue());
                assertThat(response.body())
                        .contains("\"status\":" + expected.getValue())
                        .doesNotContain("secret-key", "secret-holder");
            }
            get(server, "/limited");
            HttpResponse<String> refused = get(server, "/limited");
            assertThat(refused.statusCode()).isEqualTo(429);
            assertThat(refused.body()).doesNotContain("secret-key");
            assertThat(refused.headers().allValues("Retry-After"))
                    .singleElement()
                    .satisfies(seconds -> assertThat(Long.parseLong(seconds)).isBetween(3000L, 3600L));
            assertThat(get(server, "/conflict").statusCode()).isEqualTo(422);
            assertThat(get(server, "/other").body())
                    .as("other errors are shown in full")
                    .contains("no lock's fault");
            assertThat(get(server, "/handled").statusCode())
                    .as("the application's handler wins")
                    .isEqualTo(423);
        }
    }

    @Test
    void anApplicationsOwnWebExceptionHandlerComesFirst() throws Exception {
        try (var server = start(WebApplicationType.REACTIVE, false, Failing.class, Teapot.class)) {
            assertThat(get(server, "/down").statusCode()).isEqualTo(418);
        }
    }

    @Test
    void aBusyLockInAServletFilterIsAConflictToo() throws Exception {
        try (var server = start(WebApplicationType.SERVLET, false, BusyFilter.class)) {
            HttpResponse<String> response = get(server, "/any");

            assertThat(response.statusCode()).isEqualTo(409);
            assertThat(response.body()).doesNotContain("secret-key");
        }
    }

    static class BusyFilter extends OncePerRequestFilter {
        @Override
        protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain) {
            throw new LockBusyException("secret-key", "secret-holder", "is held.");
        }
    }

    @Test
    void locksWorkWithNoWebOnTheClasspath() {
        TestApplication.runner()
                .withConfiguration(AutoConfigurations.of(DistributedLockWebAutoConfiguration.class))
                .withClassLoader(new FilteredClassLoader("org.springframework.web", "jakarta.servlet"))
                .run(context -> assertThat(context).hasSingleBean(LockTemplate.class));
    }

    private static ConfigurableApplicationContext start(
            WebApplicationType stack, boolean problemDetails, Class<?>... beans) {
        return TestApplication.launcher(beans)
                .sources(Everything.class)
                .web(stack)
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "server.shutdown=immediate",
                        "spring.application.name=secret-holder",
                        "spring.web.error.include-message=always",
                        "spring.web.error.include-stacktrace=always",
                        "spring.mvc.problemdetails.enabled=" + problemDetails,
                        "spring.webflux.problemdetails.enabled=" + problemDetails)
                .run();
    }

    private static HttpResponse<String> get(ConfigurableApplicationContext server, String path) throws Exception {
        int port = ((WebServerApplicationContext) server).getWebServer().getPort();
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .version(HttpClient.Version.HTTP_1_1)
                .build();
        return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
    }

    @EnableAutoConfiguration
    static class Everything {}

    @RestController
    static class Failing {
        @GetMapping("/busy")
        @DistributedLock(name = "secret-key", waitTime = "0s")
        void busy() {}

        @GetMapping("/limited")
        @RateLimited(name = "secret-key", limit = 1, period = "1h")
        void limited() {}

        @GetMapping("/conflict")
        void conflict() {
            throw new IdempotencyConflictException("secret-key");
        }

        @GetMapping("/later")
        CompletableFuture<String> later() {
            return CompletableFuture.supplyAsync(() -> {
                throw new LockBusyException("secret-key", "secret-holder", "is held by secret-holder.");
            });
        }

        @GetMapping("/down")
        void down() {
            throw new LockUnavailableException("secret-key", "is out of reach.", null);
        }

        @GetMapping("/lost")
        void lost() {
            throw new LockLostException("secret-key", "was lost.");
        }

        @GetMapping("/wrapped")
        void wrapped() {
            throw new IllegalStateException(new LockBusyException("secret-key", "secret-holder", "is held."));
        }

        @GetMapping("/interrupted")
        void interrupted() throws InterruptedException {
            InterruptedException own = new InterruptedException();
            own.addSuppressed(new LockLostException("secret-key", "was lost."));
            throw own;
        }

        @GetMapping("/other")
        void other() {
            throw new IllegalStateException("no lock's fault");
        }
    }

    @RestController
    static class Handling {
        @GetMapping("/handled")
        @DistributedLock(name = "secret-key", waitTime = "0s")
        void busy() {}

        @ExceptionHandler
        ResponseEntity<Void> locked(LockBusyException busy) {
            return ResponseEntity.status(423).build();
        }
    }

    @Order(-2)
    static class Teapot implements WebExceptionHandler {
        @Override
        public Mono<Void> handle(ServerWebExchange exchange, Throwable failure) {
            exchange.getResponse().setRawStatusCode(failure instanceof LockException ? 418 : 500);
            return exchange.getResponse().setComplete();
        }
    }
}
