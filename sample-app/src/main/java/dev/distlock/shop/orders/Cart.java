package dev.distlock.shop.orders;

import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Positive;

/** What a user wants to buy. The client picks the id, and sends the same one again when it retries. */
public record Cart(long id, @NotBlank String sku, @Positive int quantity) {}
