/** Prices: many readers or one writer, so that no total mixes two price lists. */
@NullMarked
package dev.distlock.shop.prices;

import org.jspecify.annotations.NullMarked;
