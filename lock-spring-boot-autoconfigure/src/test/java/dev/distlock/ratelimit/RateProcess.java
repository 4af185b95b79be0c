package dev.distlock.ratelimit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.distlock.RateDecision;
import dev.distlock.RateLimit;
import dev.distlock.RateLimiter;
import dev.distlock.core.Fleet;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.LongAdder;

/** Another application, which presses on two limits until the time that it reads, and prints each allowed call. */
public final class RateProcess {

    // Sized so that a loaded machine, which can stall every caller for most of a second, still uses them up.
    static final RateLimit TRIED = RateLimit.of("tried", 100, Duration.ofSeconds(2));
    static final RateLimit AWAITED =
            RateLimit.of("awaited", 20, Duration.ofMillis(500)).waitTime(Duration.ofSeconds(5));

    private static final int TRYING_THREADS = 2;
    private static final int WAITING_THREADS = 16;

    private RateProcess() {}

    public static void main(String[] args) throws IOException {
        RateLimiter limiter =
                new ReservingRateLimiter(Fleet.engine(Fleet.store(Integer.parseInt(args[0]), Fleet.NO_GRACE), "child"));
        limiter.acquire(RateLimit.of("warm-up", 100, Duration.ofSeconds(1)).waitTime(Duration.ofMinutes(1)));
        System.out.println("ready");
        Instant end = Instant.parse(new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine());
        LongAdder refused = new LongAdder();
        Fleet.inParallel(TRYING_THREADS + WAITING_THREADS, thread -> {
            RateLimit limit = thread < TRYING_THREADS ? TRIED : AWAITED;
            for (Instant asked = Instant.now(); asked.isBefore(end); asked = Instant.now()) {
                RateDecision decision = limiter.tryAcquire(limit);
                if (decision.allowed()) {
                    System.out.println(limit.name() + " " + asked + " " + decision.turn() + " " + Instant.now());
                } else {
                    refused.increment();
                }
            }
        });
        System.out.println("refused " + refused);
    }
}
