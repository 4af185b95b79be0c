package dev.distlock.shop.demo;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.security.auth.module.UnixSystem;
import java.io.File;
import java.io.IOException;
import java.util.Optional;
import java.util.stream.Stream;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.remote.RemoteWebDriver;

/** The headless Chromium on the PATH, which can reach only loopback. */
final class Chromium implements AutoCloseable {

    final RemoteWebDriver page;
    private final ChromeDriverService service;

    /** Skips the test if there is none, unless REQUIRE_CHROMIUM is true. */
    Chromium() throws IOException {
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments(
                        "--headless",
                        "--window-size=1280,1200",
                        "--disable-gpu",
                        "--disable-dev-shm-usage",
                        "--disable-quic",
                        "--no-first-run",
                        "--no-proxy-server",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if (new UnixSystem().getUid() == 0) {
            options.addArguments("--no-sandbox"); // It refuses to start as root otherwise.
        }
        service = new ChromeDriverService.Builder()
                .usingDriverExecutable(onPath("chromedriver"))
                .build();
        service.start();
        try {
            page = new RemoteWebDriver(service.getUrl(), options, /* enableTracing= */ false);
        } catch (RuntimeException e) {
            service.stop();
            throw e;
        }
    }

    private static File onPath(String program) {
        Optional<File> found = Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(directory -> new File(directory, program))
                .filter(File::canExecute)
                .findFirst();
        String missing = program + " is not on the PATH";
        assumeTrue(found.isPresent() || "true".equals(System.getenv("REQUIRE_CHROMIUM")), missing);
        return found.orElseThrow(() -> new IllegalStateException(missing));
    }

    @Override
    public void close() {
        try {
            page.quit();
        } finally {
            service.stop(); // Closing it would leave its process running.
        }
    }
}
