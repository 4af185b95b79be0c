package dev.distlock.outside;

import dev.distlock.DistributedLock;
import dev.distlock.LockHandle;
import java.util.concurrent.CompletableFuture;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** The annotated methods, all on the lock {@code stock:<sku>}. */
@Service
public class Stock {

    public record Item(String sku) {}

    static String lockOf(String sku) {
        return "stock:" + sku;
    }

    @DistributedLock(name = "stock", key = "#item.sku")
    public void change(Item item, Runnable work) {
        LockHandle.current().ensureHeld();
        work.run();
    }

    @DistributedLock(name = "stock", key = "#sku")
    public CompletableFuture<Void> changeLater(String sku, Runnable work) {
        return CompletableFuture.runAsync(work);
    }

    @DistributedLock(name = "stock", key = "#sku")
    public Mono<Void> changeOnSubscription(String sku, Runnable work) {
        return Mono.<Void>fromRunnable(work).subscribeOn(Schedulers.boundedElastic());
    }

    @DistributedLock(name = "stock", key = "#sku", waitTime = "0s", fallback = "taken")
    public boolean isFree(String sku) {
        return true;
    }

    public boolean taken(String sku) {
        return false;
    }
}
