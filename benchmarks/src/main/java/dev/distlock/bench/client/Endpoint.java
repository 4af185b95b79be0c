package dev.distlock.bench.client;

import java.util.List;

/** Where a client finds a deployment: each server's {@code host:port}, a primary's before its replica's. */
public record Endpoint(Deployment deployment, List<String> addresses) {

    public String url() {
        return urls().get(0);
    }

    List<String> urls() {
        return addresses.stream().map(address -> "redis://" + address).toList();
    }
}
