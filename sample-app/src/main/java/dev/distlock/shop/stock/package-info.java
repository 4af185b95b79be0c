/** Stock: a lock for each product, so that nothing is sold twice. */
@NullMarked
package dev.distlock.shop.stock;

import org.jspecify.annotations.NullMarked;
