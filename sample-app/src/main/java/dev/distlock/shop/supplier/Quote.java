package dev.distlock.shop.supplier;

import java.io.Serializable;
import java.util.UUID;

/** The supplier's offer to deliver a product. Each has a reference of its own. Serializable, to be cached in Redis. */
public record Quote(UUID reference, String sku) implements Serializable {}
