package dev.distlock.shop.demo;

import dev.distlock.shop.demo.Timeline.Fact;
import dev.distlock.shop.stock.SlowStockTable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Runs what the page's buttons ask for, one trial at a time, and watches it. Its monitor guards its fields. */
final class Trials implements AutoCloseable {

    static final int BUYERS = 300;
    static final int ITEMS = 100;

    record Result(int stocked, int sold, boolean done) {}

    record View(
            boolean busy,
            String problem,
            int buyers,
            int items,
            List<Shop.View> shops,
            Map<String, Result> results,
            Timeline.View timeline) {}

    /** Each trial has a product of its own, so that its orders can be counted. */
    private record Product(String sku, int stocked) {}

    private final List<Shop> shops;
    private final Database database;
    private final Locks locks;
    private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(2);
    private final Map<String, Product> latest = new HashMap<>();
    private Timeline timeline = new Timeline("");
    private String running = "";
    private String problem = "";
    private int count;

    Trials(List<Shop> shops, Database database, Locks locks) {
        this.shops = shops;
        this.database = database;
        this.locks = locks;
    }

    /** Returns false, and starts nothing, if a trial is running. */
    synchronized boolean start(String trial) {
        if (!running.isEmpty()) {
            return false;
        }
        count++;
        boolean rush = trial.endsWith("locked");
        Product product = rush ? new Product("item-" + count, ITEMS) : new Product(SlowStockTable.SLOW + count, 1);
        Timeline watched = new Timeline("stock:" + product.sku());
        Sale sale = new Sale(shops.stream().map(Shop::address).toList(), product.sku());
        Takeover takeover =
                new Takeover(sale, shops.get(0), shops.get(1), watched, () -> database.fence(product.sku()));
        Runnable steps = switch (trial) {
            case "unlocked" -> () -> sale.rush(BUYERS, Sale.UNLOCKED);
            case "locked" -> () -> sale.rush(BUYERS, Sale.LOCKED);
            case "kill" -> takeover::byKilling;
            case "pause" -> takeover::byPausing;
            default -> throw new IllegalArgumentException("The trials are unlocked, locked, kill and pause.");
        };
        running = trial;
        problem = "";
        timeline = watched;
        latest.put(trial, product);
        CompletableFuture.runAsync(() -> sale.stock(product.stocked()), threads)
                .thenRunAsync(() -> watch(steps, watched), threads)
                .whenComplete((nothing, failure) -> finish(failure));
        return true;
    }

    synchronized View view() {
        Map<String, Result> results = new HashMap<>();
        latest.forEach((trial, product) -> results.put(
                trial, new Result(product.stocked(), database.sold(product.sku()), !trial.equals(running))));
        return new View(
                !running.isEmpty(),
                problem,
                BUYERS,
                ITEMS,
                shops.stream().map(Shop::view).toList(),
                results,
                timeline.view());
    }

    private void watch(Runnable steps, Timeline watched) {
        watched.begin();
        Runnable sample = () -> watched.sample(facts(watched.lock));
        var sampling = threads.scheduleWithFixedDelay(sample, 0, Timeline.SAMPLE_MILLIS, TimeUnit.MILLISECONDS);
        try {
            steps.run();
        } finally {
            sampling.cancel(false);
        }
        sample.run();
    }

    private Set<Fact> facts(String lock) {
        Set<Fact> facts = new HashSet<>(locks.claimsOn(lock));
        shops.stream()
                .map(Shop::view)
                .filter(shop -> !shop.state().equals(Shop.RUNNING))
                .forEach(shop -> facts.add(new Fact(shop.name(), shop.state())));
        return facts;
    }

    private synchronized void finish(Throwable failure) {
        if (failure != null) {
            failure.printStackTrace();
            problem = "The trial failed, and the terminal says why. Start the demo again.";
            latest.remove(running);
        }
        running = "";
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
