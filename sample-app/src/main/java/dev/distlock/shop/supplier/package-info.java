/** The supplier: three permits for the whole fleet, because its API takes three calls at once. */
@NullMarked
package dev.distlock.shop.supplier;

import org.jspecify.annotations.NullMarked;
