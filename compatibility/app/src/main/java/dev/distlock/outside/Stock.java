package dev.distlock.outside;

import dev.distlock.DistributedLock;
import dev.distlock.LockHandle;
import org.springframework.stereotype.Service;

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

    @DistributedLock(name = "stock", key = "#sku", waitTime = "0s", fallback = "taken")
    public boolean isFree(String sku) {
        return true;
    }

    public boolean taken(String sku) {
        return false;
    }
}
