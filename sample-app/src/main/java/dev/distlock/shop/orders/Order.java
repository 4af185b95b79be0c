package dev.distlock.shop.orders;

public record Order(long uid, long cartId, String sku, int quantity) {}
