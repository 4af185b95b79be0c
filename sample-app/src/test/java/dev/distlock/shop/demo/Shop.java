package dev.distlock.shop.demo;

import dev.distlock.harness.ChildJvm;
import dev.distlock.harness.RedisServer;
import dev.distlock.shop.ShopInstance;
import dev.distlock.shop.stock.SlowStockTable;
import java.net.URI;
import java.util.function.Supplier;

/** One of the page's shops, through all its lives. One thread at a time controls it, and any may look. */
final class Shop implements AutoCloseable {

    record View(String name, long pid, String state) {}

    static final String RUNNING = "running";

    final String name;
    private final Supplier<ShopInstance> launch;
    private volatile ShopInstance instance;
    private volatile long pid;
    private volatile URI address;
    private volatile String state;

    Shop(String name, RedisServer redis, Database database) {
        this.name = name;
        launch = () -> new ShopInstance(
                redis,
                database.url(),
                /* aheadOfTime= */ false,
                "--spring.application.name=" + name,
                "--spring.main.sources=" + SlowStockTable.class.getName(),
                "--distributed-lock.locks.stock.lease-time=4s",
                // Or a holder that wakes would be stopped before the database could refuse its write.
                "--distributed-lock.interrupt-on-loss=false");
        start();
    }

    void start() {
        instance = launch.get();
        pid = instance.awaitPid();
        state = "starting";
    }

    void awaitStart() {
        address = instance.awaitAddress();
        state = RUNNING;
    }

    void kill() {
        jvm().kill();
        state = "dead";
    }

    void pause() {
        jvm().pause();
        state = "paused";
    }

    void resume() {
        jvm().resume();
        state = RUNNING;
    }

    ChildJvm jvm() {
        return instance.jvm();
    }

    URI address() {
        return address;
    }

    View view() {
        return new View(name, pid, state);
    }

    @Override
    public void close() {
        instance.close();
    }
}
