package dev.distlock.shop.demo;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/** One product on sale, over HTTP, at several instances of the shop. */
final class Sale {

    static final String LOCKED = "/users/%s/orders";
    static final String UNLOCKED = LOCKED + "/unlocked";

    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private final List<URI> shops;
    private final String sku;

    Sale(List<URI> shops, String sku) {
        this.shops = shops;
        this.sku = sku;
    }

    /** Stocks through every instance, which also proves that each can take a lock before the crowd comes. */
    void stock(int items) {
        for (URI shop : shops) {
            HttpResponse<String> response = send("PUT", shop.resolve("/stock/" + sku), "{\"available\": " + items + "}")
                    .join();
            if (response.statusCode() != 200) {
                throw new IllegalStateException(shop + " did not stock " + sku + ": " + response.body());
            }
        }
    }

    /** Sends all the buyers at once, each after one item, and counts their answers by HTTP status. */
    Map<Integer, Long> rush(int buyers, String pathOfUid) {
        List<CompletableFuture<HttpResponse<String>>> answers = IntStream.range(0, buyers)
                .mapToObj(uid -> buy(shops.get(uid % shops.size()), pathOfUid, uid))
                .toList();
        return answers.stream()
                .map(CompletableFuture::join)
                .collect(groupingBy(HttpResponse::statusCode, TreeMap::new, counting()));
    }

    CompletableFuture<HttpResponse<String>> buy(URI shop, String pathOfUid, long uid) {
        URI orders = shop.resolve(pathOfUid.formatted(uid));
        long cartId = ThreadLocalRandom.current().nextLong();
        return send("POST", orders, "{\"id\": %s, \"sku\": \"%s\", \"quantity\": 1}".formatted(cartId, sku));
    }

    private CompletableFuture<HttpResponse<String>> send(String method, URI uri, String json) {
        HttpRequest request = HttpRequest.newBuilder(uri)
                .method(method, BodyPublishers.ofString(json))
                .header("Content-Type", "application/json")
                .timeout(PATIENCE)
                .build();
        return http.sendAsync(request, BodyHandlers.ofString());
    }
}
