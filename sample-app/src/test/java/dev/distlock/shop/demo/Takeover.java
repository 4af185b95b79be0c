package dev.distlock.shop.demo;

import static org.awaitility.Awaitility.await;

import dev.distlock.shop.demo.Timeline.Fact;
import dev.distlock.shop.stock.SlowStockTable;
import dev.distlock.shop.stock.SlowStockTable.Reading;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import tools.jackson.databind.json.JsonMapper;

/** Two buyers want the last item, and the first one's shop is killed or paused between its read and its write. */
record Takeover(Sale sale, Shop first, Shop second, Timeline timeline, LongSupplier fence) {

    void byKilling() {
        buyAt(first);
        overtake(first::kill, "SIGKILL");
        first.start();
        first.awaitStart();
        timeline.note(
                first,
                "",
                "%s is back, as pid %s.".formatted(first.name, first.view().pid()));
    }

    void byPausing() {
        CompletableFuture<HttpResponse<String>> late = buyAt(first);
        try {
            overtake(first::pause, "SIGSTOP");
        } finally {
            first.resume();
        }
        String woken = "SIGCONT: %s goes on with its old token, but the row's fence is now %s.";
        timeline.note(first, "", woken.formatted(first.name, fence.getAsLong()));
        write(first, late);
    }

    private void overtake(Runnable fault, String signal) {
        Reading early = SlowStockTable.awaitRead(first.jvm());
        timeline.note(first, "", "%s takes the lock, %s.".formatted(first.name, describe(early)));
        awaitSight(first, "holds");
        CompletableFuture<HttpResponse<String>> next = buyAt(second);
        awaitSight(second, "waits");
        linger();

        fault.run();
        long struck = timeline.now();
        timeline.note(
                first,
                "",
                "%s to pid %s: nothing renews the lease now."
                        .formatted(signal, first.view().pid()));

        Reading later = SlowStockTable.awaitRead(second.jvm());
        double seconds = (timeline.now() - struck) / 1000.0;
        timeline.note(second, "", "%s takes over %.1f s later, %s.".formatted(second.name, seconds, describe(later)));
        awaitSight(second, "holds");
        write(second, next);
        linger();
    }

    private CompletableFuture<HttpResponse<String>> buyAt(Shop shop) {
        return sale.buy(shop.address(), Sale.LOCKED, ThreadLocalRandom.current().nextLong(10_000, 1_000_000));
    }

    private void write(Shop shop, CompletableFuture<HttpResponse<String>> purchase) {
        linger();
        SlowStockTable.letWrite(shop.jvm());
        HttpResponse<String> answer = purchase.join();
        if (answer.statusCode() == 200) {
            timeline.note(shop, "good", shop.name + " writes, and sells the item. HTTP 200.");
        } else {
            String why =
                    JsonMapper.shared().readTree(answer.body()).path("detail").asString();
            timeline.note(
                    shop,
                    "bad",
                    "%s writes, and is refused. HTTP %s: %s".formatted(shop.name, answer.statusCode(), why));
        }
    }

    private void awaitSight(Shop shop, String state) {
        await(shop.name + " " + state)
                .atMost(Duration.ofMinutes(1))
                .until(() -> timeline.shows(new Fact(shop.name, state)));
    }

    private static String describe(Reading reading) {
        return "with token %s, and reads %s in stock".formatted(reading.token(), reading.available());
    }

    /** Only so that the eye can follow. */
    private static void linger() {
        LockSupport.parkNanos(Duration.ofMillis(700).toNanos());
    }
}
